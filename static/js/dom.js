// Building and finding elements. Text is always set as text, never parsed as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. A function is a listener (`onclick`); an attribute that is false or nullish is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else setAttribute(element, name, value);
  }
  element.append(...present(children));
  return element;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | number | boolean | null | undefined} value False or nullish removes it.
 */
export function setAttribute(element, name, value) {
  if (value === false || value == null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * Give an element these children. Those that look as before stay, with their listeners.
 * If the one with the focus goes, the first button that is left takes it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const old = [...parent.childNodes];
  const wanted = present(children).map((child) => {
    const node = typeof child === "string" ? new Text(child) : child;
    const same = old.findIndex((other) => other.isEqualNode(node));
    return same < 0 ? node : old.splice(same, 1)[0];
  });
  const losingFocus = old.some((node) => node.contains(document.activeElement));
  for (const node of old) node.remove();
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node)
      parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
  if (losingFocus) parent.querySelector("button")?.focus({ preventScroll: true });
}

/**
 * The element that a selector must match.
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function find(selector, root = document, kind) {
  const element = root.querySelector(selector);
  if (element instanceof (kind ?? HTMLElement)) return /** @type {Kind} */ (element);
  throw new Error(`The page has no ${selector}`);
}

/**
 * A drawing from one of the sprites in static/img. Screen readers skip it.
 * @param {string} className
 * @param {string} viewBox
 * @param {string} href
 */
export function sprite(className, viewBox, href) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
  use.setAttribute("href", new URL(`../img/${href}`, import.meta.url).href);
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

/** @param {string} name One of static/img/icons.svg. */
export function icon(name) {
  return sprite("icon", "0 0 24 24", `icons.svg#${name}`);
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}
