// Renders a panel. The HTML comes from OntoSub's own templates, which escape every value.

// A template with `data-live` elements has form fields around them, which must keep their text and focus.
function updateContent(panel, html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  const [oldParts, newParts] = [panel, content].map((root) => root.querySelectorAll("[data-live]"));
  if (oldParts.length && oldParts.length === newParts.length) {
    oldParts.forEach((part, index) => part.replaceWith(newParts[index]));
    return;
  }
  const scrollTop = panel.querySelector(".os-scroll")?.scrollTop ?? 0;
  panel.replaceChildren(content);
  panel.querySelector(".os-scroll")?.scrollTo(0, scrollTop);
  panel.querySelector(".os-scroll [aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

const notifyChange = () => setTimeout(() => dispatchEvent(new Event("ontosub:panelchange")));

export default function ({ data: { html, source, acknowledgedId }, parentElement }) {
  const panel =
    parentElement.querySelector(":scope > .os-panel") ??
    parentElement.appendChild(Object.assign(document.createElement("div"), { className: "os-panel" }));
  if (panel.html !== html) updateContent(panel, html);
  Object.assign(panel, { html, source, acknowledgedId });
  notifyChange();
  return notifyChange;
}
