// The browser's half of actions.py: numbers what the user does, and sends it until the page has applied it.
// Other components add to it with a "sanso-action" event, and get the action's number back in its detail.
const RESEND_MS = 2000;
const outbox = { tab: null, count: 0, waiting: [], attempts: 0, timer: 0, send: null };

const showWaiting = () => document.documentElement.toggleAttribute("data-all-applied", !outbox.waiting.length);

function flush() {
  clearTimeout(outbox.timer);
  if (!outbox.waiting.length || !outbox.send) return;
  showWaiting();
  outbox.send("sent", outbox.waiting.map((action) => ({ ...action, attempt: ++outbox.attempts })));
  outbox.timer = setTimeout(flush, RESEND_MS);
}

function add(token, value = null, again = false) {
  const seen = Number(document.getElementById("drawn")?.dataset.applied ?? 0);
  outbox.waiting.push({ tab: outbox.tab, number: ++outbox.count, token, value, seen, again });
  flush();
  return outbox.count;
}

const tokenOf = (button) => button?.closest('[class*="st-key-action-"]')?.className.match(/st-key-action-(\w+)/)[1];

function onClick(event) {
  const button = event.target.closest("button:enabled, [data-pick]");
  const view = button?.dataset.pick && button.closest("[data-token]");
  if (view) {
    add(view.dataset.token, JSON.parse(button.dataset.pick), event.detail > 1);
  } else if (tokenOf(button)) {
    add(tokenOf(button), null, event.detail > 1);
  }
}

function onKey({ key, target, isComposing, keyCode, repeat }) {
  // An input method's Enter confirms a word, not the form.
  if (key !== "Enter" || isComposing || keyCode === 229 || repeat) return;
  if (!target.matches('[data-testid="stTextInput"] input, [data-testid="stNumberInput"] input')) return;
  const form = target.closest('[class*="st-key-form-"], [role="dialog"]');
  const token = tokenOf(form?.querySelector('[class*="st-key-action-"][class*="-submit"] button:enabled'));
  if (token) setTimeout(() => add(token)); // after the field has taken the same key to commit its text
}

document.addEventListener("click", onClick, true);
document.addEventListener("keydown", onKey, true);
document.addEventListener("sanso-action", ({ detail }) => {
  Object.assign(detail, { number: add(detail.token, detail.value), tab: outbox.tab });
});

// Streamlit makes every change of the address's query a step in the history, and Back would undo only that.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  return samePage ? history.replaceState(state, title, url) : push(state, title, url);
};

export default function ({ data, setStateValue }) {
  outbox.send = setStateValue;
  outbox.tab = data.tab;
  outbox.waiting = outbox.waiting.filter(({ tab, number }) => tab === data.tab && number > data.applied);
  showWaiting();
}
