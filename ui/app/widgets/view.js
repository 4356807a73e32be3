// Builds the tree that view.py sends. A string becomes a text node and is never parsed.

function build(node, click) {
  if (typeof node === "string") return document.createTextNode(node);
  const [tag, attributes, action, children] = node;
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(build(child, click));
  if (action !== null) element.onclick = () => click(action);
  if (attributes.role === "button") element.onkeydown = ({ key }) => key === "Enter" && click(action);
  return element;
}

function centre(mark) {
  const frame = mark.closest(".scroll");
  const [inner, outer] = [mark.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollTop += inner.top - outer.top - frame.clientHeight / 2;
  frame.scrollLeft += inner.right - outer.left - frame.clientWidth * 0.8;
}

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.send = (action) => setTriggerValue("clicked", action);
  // Redrawing what has not changed would lose the reader's scrolling and selection.
  const drawing = JSON.stringify(data.tree);
  const earlier = parentElement.querySelector(":scope > .tieout");
  if (earlier?.drawing === drawing) return;
  const root = Object.assign(build(data.tree, (action) => parentElement.send(action)), { drawing });
  const scrolled = earlier?.querySelector(".scroll");
  const [left, top] = [scrolled?.scrollLeft, scrolled?.scrollTop];
  earlier ? earlier.replaceWith(root) : parentElement.append(root);
  const steady = root.querySelector(".scroll.steady");
  const mark = root.querySelector(".scroll .focus");
  if (steady) steady.scrollTo(left, top);
  else if (mark) requestAnimationFrame(() => centre(mark));
}
