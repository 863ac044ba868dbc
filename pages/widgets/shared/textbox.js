// A text box that follows the page's value, but never replaces what is being typed or was refused.
function build(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "sanso textbox";
  root.innerHTML = '<header><b></b><small></small><button type="button" class="action"></button></header><textarea></textarea>';
  const box = root.querySelector("textarea");
  root.agreed = ""; // what the page is known to have, or has been sent
  root.commit = () => {
    if (box.value === root.agreed) return;
    root.sent = { token: root.data.token, value: { text: box.value, was: root.agreed } };
    root.agreed = box.value;
    root.classList.remove("refused");
    document.dispatchEvent(new CustomEvent("sanso-action", { detail: root.sent }));
  };
  box.onblur = root.commit;
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) root.commit();
  };
  root.querySelector("button").onclick = () => {
    const href = URL.createObjectURL(new Blob([box.value]));
    Object.assign(document.createElement("a"), { href, download: root.data.file }).click();
    URL.revokeObjectURL(href);
  };
  return root;
}

function follow(root, { value, receipt }) {
  const box = root.querySelector("textarea");
  const { sent } = root;
  if (sent?.tab === receipt.tab && sent.number > receipt.applied) return; // drawn before the commit arrived
  const refused = sent && (sent.tab !== receipt.tab || receipt.refused.includes(sent.number));
  root.sent = null;
  if (refused && sent.tab === receipt.tab) root.refusedText = sent.value.text;
  if (refused && box.value.trim()) {
    root.agreed = value;
    root.classList.toggle("refused", box.value !== value);
  } else if (box.value === root.agreed && box.value.trim() !== value.trim()) {
    box.value = value;
    root.agreed = box.value;
  }
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".textbox") ?? build(parentElement);
  root.data = data;
  root.querySelector("b").textContent = root.querySelector("textarea").ariaLabel = data.label;
  Object.assign(root.querySelector("button"), { textContent: data.export, hidden: !data.file });
  root.querySelector("textarea").placeholder = data.placeholder;
  root.querySelector("small").textContent = data.hint;
  follow(root, data);
  return () => {
    // Streamlit also cleans up between two quick redraws, which must not commit half a sentence.
    if (root.isConnected) return;
    // A refused text is tried again only by the user, or it could come back after an Undo.
    if (root.querySelector("textarea").value !== root.refusedText) root.commit();
  };
}
