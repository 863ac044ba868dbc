// Saves a file that the page made after the click, and tells the page that it has.
const saved = new Set();

export default function ({ data: { token, name, content } }) {
  if (saved.has(token)) return;
  saved.add(token);
  const href = URL.createObjectURL(new Blob([content], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  document.dispatchEvent(new CustomEvent("sanso-action", { detail: { token } }));
}
