// The report's data, and small helpers. All the scripts share one scope.
const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "text", "title"]);

function byId(id) {
  return document.getElementById(id);
}

// Strings become text nodes, so no word is ever read as markup.
function make(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// For lists that may be too long to spread into a call.
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
  return node;
}

function bytes(base64) {
  const binary = atob(base64);
  const result = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) result[at] = binary.charCodeAt(at);
  return result;
}

function range(first, stop) {
  return Array.from({ length: Math.max(stop - first, 0) }, (_, step) => first + step);
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function say(message) {
  byId("status").textContent = message;
}
