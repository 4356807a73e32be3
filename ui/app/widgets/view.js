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

function centre(mark, frame) {
  const [inner, outer] = [mark.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollTop += inner.top - outer.top - frame.clientHeight / 2;
  frame.scrollLeft += inner.right - outer.left - frame.clientWidth * 0.8;
}

// The conversation is laid out from its end, so 0 is its foot.
function reveal(newest) {
  const thread = newest.closest(".st-key-thread");
  if (thread && thread.revealed !== newest.dataset.newest) {
    Object.assign(thread, { scrollTop: 0, revealed: newest.dataset.newest });
  }
}

// What has not changed is left alone, with the reader's scrolling and selection.
function update(root, earlier, node) {
  const drawing = JSON.stringify(node);
  if (earlier?.drawing === drawing) return;
  const element = Object.assign(build(node, (action) => root.send(action)), { drawing });
  const [left, top] = earlier?.matches(".scroll") ? [earlier.scrollLeft, earlier.scrollTop] : [0, 0];
  earlier ? earlier.replaceWith(element) : root.append(element);
  if (element.dataset.newest) reveal(element);
  const mark = element.querySelector(".focus");
  if (element.matches(".steady")) element.scrollTo(left, top);
  else if (mark) requestAnimationFrame(() => centre(mark, element));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root =
    parentElement.querySelector(":scope > .tieout") ??
    parentElement.appendChild(build(["div", { class: "tieout" }, null, []]));
  root.send = (action) => setTriggerValue("clicked", action);
  data.nodes.forEach((node, at) => update(root, root.children[at], node));
  while (root.children.length > data.nodes.length) root.lastChild.remove();
}
