// A form of scores or audits from sanso.views.rating. Keys act in the browser, so none waits for the server.

class Sheet {
  constructor(root, data) {
    root.innerHTML = this.html = data.html;
    this.form = root.querySelector("form");
    this.rows = [...this.form.querySelectorAll("[data-row]")];
    this.saved = this.values();
    this.keep = `sanso ${data.keep}`;
    this.typed = ""; // the start of a score that takes several keys
    this.scored = null; // the row that the last key scored
    this.restore();
    this.select(this.rows.find((row) => !this.chosen(row)) ?? this.rows[0]);
    // Otherwise Enter would press the button or link that led here again.
    if (document.activeElement?.matches("button, a")) document.activeElement.blur();
    this.form.oninput = () => this.remember();
    this.form.onclick = (event) => this.onClick(event);
    this.form.onsubmit = (event) => this.onSubmit(event);
  }

  values() {
    const names = [...this.form.elements].map(({ name }) => name).filter(Boolean);
    return Object.fromEntries(names.map((name) => [name, this.form.elements[name].value]));
  }

  // What is not saved yet stays with the browser's tab, through other works, a reload or a failed save.
  remember() {
    const changed = Object.entries(this.values()).filter(([name, value]) => value !== this.saved[name]);
    sessionStorage[this.keep] = JSON.stringify(changed.map(([name, value]) => [name, this.saved[name], value]));
  }

  restore() {
    for (const [name, saved, value] of JSON.parse(sessionStorage[this.keep] ?? "[]")) {
      if (this.saved[name] === saved) this.set(name, value);
    }
  }

  set(name, value) {
    const field = this.form.elements[name];
    if (field instanceof RadioNodeList) field.forEach((radio) => (radio.checked = radio.value === value));
    else field.value = value;
  }

  score(row, value) {
    this.set(`score ${row.dataset.row}`, value);
    this.remember();
  }

  chosen(row) {
    return this.form.elements[`score ${row.dataset.row}`].value;
  }

  select(row) {
    this.typed = "";
    if (!row) return;
    this.row = row;
    for (const part of this.form.querySelectorAll("[data-row], [data-about]")) {
      part.classList.toggle("current", (part.dataset.row ?? part.dataset.about) === row.dataset.row);
    }
  }

  move(step) {
    const row = this.rows[this.rows.indexOf(this.row) + step];
    this.select(row);
    row?.scrollIntoView({ block: "nearest" });
  }

  // On 1 to 10, "1" scores at once, and the row waits to see whether "0" follows.
  type(key) {
    const choices = [...(this.row?.querySelectorAll("[data-keys]") ?? [])];
    const keysOf = (choice) => choice.dataset.keys.split(" ");
    const typed = this.typed + key;
    const fitting = choices.filter((choice) => keysOf(choice).some((keys) => keys.startsWith(typed)));
    if (!fitting.length) {
      if (!this.typed || !/^[\w.-]$/.test(key)) return false;
      if (this.scored === this.row) this.move(1);
      this.typed = "";
      return this.type(key);
    }
    const exact = fitting.find((choice) => keysOf(choice).includes(typed));
    this.typed = typed;
    if (exact) this.score((this.scored = this.row), exact.value);
    if (exact && fitting.length === 1) this.move(1);
    return true;
  }

  onKey(event) {
    const { target } = event;
    // An input method's Enter confirms a word, not the form.
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.keyCode === 229) return;
    if (target.type === "text" && this.form.contains(target) && ["Enter", "Escape"].includes(event.key)) {
      event.preventDefault(); // leaves the note: saving now would show the judge too early
      if (this.scored === this.row) this.move(1);
      return target.blur();
    }
    if (this.sent || target.closest("input:not([type=radio]), textarea, article select, [role=dialog]")) return;
    const key = event.key.normalize("NFKC").toLowerCase();
    if (key === "enter") {
      if (target.closest("button, a, summary")) return;
      if (!event.repeat) this.form.requestSubmit();
    } else if (key === " " && target === document.body) {
      const text = document.querySelector('[class*="st-key-pane-text"]');
      text?.scrollBy({ top: (event.shiftKey ? -0.85 : 0.85) * text.clientHeight });
    } else if (!this.row) {
      return;
    } else if (key === "/") {
      this.select(this.scored ?? this.row);
      this.form.querySelector("[data-about].current input").focus();
    } else if (key === "backspace" || key === "delete") {
      this.select(this.scored ?? this.row);
      this.score(this.row, "");
      this.scored = null;
    } else if (key === "arrowdown" || key === "arrowup") {
      this.move(key === "arrowdown" ? 1 : -1);
      this.scored = null;
      target.blur();
    } else if (this.type(key)) {
      target.blur();
    } else {
      return;
    }
    event.preventDefault();
  }

  onClick({ target }) {
    const row = target.closest("[data-row]");
    if (!row) return;
    this.scored = null;
    this.select(row);
    // A second click on a score takes it back.
    if (target.type === "radio" && target.value === this.before) this.score(row, "");
  }

  onSubmit(event) {
    event.preventDefault();
    if (this.sent) return;
    this.sent = { token: this.token, value: this.values() };
    document.dispatchEvent(new CustomEvent("sanso-action", { detail: this.sent }));
  }
}

// Streamlit may draw the last form once more before it removes it, so the one on the page is looked up.
function shown() {
  const roots = [...document.querySelectorAll(".sanso")].filter((root) => root.sheet);
  return (roots.find((root) => !root.closest('[data-stale="true"]')) ?? roots[0])?.sheet;
}

document.addEventListener("keydown", (event) => shown()?.onKey(event));
document.addEventListener("pointerdown", ({ target }) => {
  const sheet = target.closest(".sanso")?.sheet;
  if (sheet) sheet.before = target.type === "radio" && target.checked ? target.value : null;
});

export default function ({ data, parentElement }) {
  let root = parentElement.querySelector(".sanso");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "sanso";
  }
  if (root.sheet?.html !== data.html) root.sheet = new Sheet(root, data);
  const { sheet } = root;
  sheet.token = data.token;
  const { tab, applied } = data.receipt;
  if (sheet.sent && (sheet.sent.tab !== tab || sheet.sent.number <= applied)) sheet.sent = null;
}
