// Shows HTML that sanso.views built, and reports clicks on its `data-pick` buttons.
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".sanso");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "sanso";
  }
  if (root.shown !== data.html) {
    root.innerHTML = root.shown = data.html;
    if (data.reveal) {
      requestAnimationFrame(() => root.querySelector(data.reveal)?.scrollIntoView({ block: "nearest" }));
    }
  }
  root.onclick = (event) => {
    const button = event.target.closest("[data-pick]");
    if (button) setTriggerValue("pick", JSON.parse(button.dataset.pick));
  };
}
