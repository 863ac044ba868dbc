// A form of scores or audits from sanso.views.rating. Keys act in the browser, so none waits for the server.
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".sanso");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "sanso";
  }
  const fresh = root.shown !== data.html;
  if (fresh) root.innerHTML = root.shown = data.html;
  const form = root.querySelector("form");
  const rows = [...form.querySelectorAll("[data-row]")];
  const current = () => form.querySelector("[data-row].current");

  function select(row) {
    if (!row) return;
    for (const part of form.querySelectorAll("[data-row], [data-about]")) {
      part.classList.toggle("current", (part.dataset.row ?? part.dataset.about) === row.dataset.row);
    }
  }

  function move(step) {
    const row = rows[rows.indexOf(current()) + step];
    select(row);
    row?.scrollIntoView({ block: "nearest" });
    if (form.contains(document.activeElement)) document.activeElement.blur();
  }

  function onKey(event) {
    const { target } = event;
    // An input method's Enter confirms a word, not the form.
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229) return;
    if (target.type === "text" && form.contains(target) && ["Enter", "Escape"].includes(event.key)) {
      event.preventDefault(); // leaves the note: saving now would show the judge too early
      return target.blur();
    }
    if (target.closest("input:not([type=radio]), textarea, select, [role=dialog]")) return;
    const key = event.key.normalize("NFKC").toLowerCase();
    const choice = [...(current()?.querySelectorAll("input") ?? [])].find((input) => input.dataset.key === key);
    if (choice) {
      choice.checked = true;
      move(1);
    } else if (key === "arrowdown" || key === "arrowup") {
      move(key === "arrowdown" ? 1 : -1);
    } else if (key === " " && target === document.body) {
      const text = document.querySelector('[class*="st-key-pane-text"]');
      text?.scrollBy({ top: (event.shiftKey ? -0.85 : 0.85) * text.clientHeight });
    } else if (key === "/") {
      form.querySelector("[data-about].current input")?.focus();
    } else if (key === "enter" && !target.closest("button, a, summary")) {
      if (!event.repeat) form.requestSubmit();
    } else {
      return;
    }
    event.preventDefault();
  }

  if (fresh) {
    select(rows.find((row) => !row.querySelector(":checked")) ?? rows[0]);
    // Otherwise Enter would press the page's button that led here again.
    if (document.activeElement?.matches("button")) document.activeElement.blur();
  }
  form.onclick = (event) => select(event.target.closest("[data-row]"));
  form.onsubmit = (event) => {
    event.preventDefault();
    setTriggerValue("sent", Object.fromEntries(new FormData(form)));
  };
  document.removeEventListener("keydown", root.onKey);
  document.addEventListener("keydown", (root.onKey = onKey));
  return () => document.removeEventListener("keydown", onKey);
}
