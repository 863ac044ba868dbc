// Shows HTML that sanso.views built. actions.js reports clicks on its `data-pick` buttons, under its token.
let pressed = null;
document.addEventListener("pointerdown", (event) => (pressed = event.target.closest(".sanso")), true);
for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => {
    const root = pressed;
    pressed = null;
    if (root?.wanted) setTimeout(() => show(root)); // after the click
  }, true);
}

function show(root) {
  const { html, token, reveal } = root.wanted;
  if (root === pressed) return; // replacing a button that is held down would lose its click
  root.dataset.token = token;
  if (root.shown === html) return;
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.pick;
  root.innerHTML = root.shown = html;
  if (focused) root.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  if (reveal) requestAnimationFrame(() => root.querySelector(reveal)?.scrollIntoView({ block: "nearest" }));
}

export default function ({ data, parentElement }) {
  let root = parentElement.querySelector(".sanso");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "sanso";
  }
  root.wanted = data;
  show(root);
}
