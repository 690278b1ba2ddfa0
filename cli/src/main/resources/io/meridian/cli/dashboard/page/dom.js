// Builds elements. Strings only ever become text nodes, so nothing in a record can become markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes, ...children) {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes */
function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, printable(String(value)));
  return element;
}

/**
 * Gives an element these children. If it has the like already it keeps them, and with them the user's selection.
 * @template {Element} E @param {E} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const nodes = children.flatMap((child) => (typeof child === "string" ? new Text(printable(child)) : child || []));
  const had = element.childNodes;
  if (had.length !== nodes.length || nodes.some((node, i) => !node.isEqualNode(had[i])))
    element.replaceChildren(...nodes);
  return element;
}

/** Escapes what would hide or reorder the text around it. @param {string} text */
function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (c) => `\\u${c.codePointAt(0)?.toString(16).padStart(4, "0")}`);
}

/** Three digits. @param {number} x */
export function short(x) {
  const size = Math.abs(x);
  return size === 0 || (size >= 1e-3 && size < 1e5)
    ? String(Number(x.toPrecision(3)))
    : x.toExponential(2).replace(/\.?0+e/, "e");
}

/** @param {number} n @param {string} [thing] */
export function count(n, thing) {
  return n.toLocaleString("en") + (thing ? ` ${thing}${n === 1 ? "" : "s"}` : "");
}
