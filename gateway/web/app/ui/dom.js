// Building elements. A string is always a text node, so nothing that a user wrote can become markup.

/**
 * Makes an element from "tag.class.class". An attribute that is false or undefined is left out, a function is a
 * listener, and "style" takes custom properties.
 * @template {string} Selector
 * @param {Selector} selector @param {Attributes | Child} [attributes] @param {...Child} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (attributes?.constructor === Object) assign(element, /** @type {Attributes} */ (attributes));
  else children.unshift(/** @type {Child} */ (attributes));
  for (const node of nodes(children)) element.append(node);
  return /** @type {any} */ (element);
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  element.append(...nodes(children));
  return element;
}

/** @param {HTMLElement | SVGElement} element @param {Attributes} attributes */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const spelledOut = name.startsWith("aria-") && name !== "aria-current";
    if (value === undefined || (value === false && !spelledOut)) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "object") for (const key in value) element.style.setProperty(key, String(value[key]));
    else if (name === "class") element.classList.add(...String(value).split(" ").filter(Boolean));
    else element.setAttribute(name, value === true && !spelledOut ? "" : String(value));
  }
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodes(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodes(child);
    return child instanceof Node ? child : child || child === 0 ? String(child) : [];
  });
}

/** Replaces an element's content. The focus returns to the control with the same data-key. @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const focused =
    element.contains(document.activeElement) && document.activeElement?.closest("[data-key]")?.getAttribute("data-key");
  const content = document.createDocumentFragment();
  for (const node of nodes(children)) content.append(node);
  element.replaceChildren(content);
  if (focused) keyed(element, focused)?.focus({ preventScroll: true });
}

/** @param {Element} within @param {string} key @returns {HTMLElement | null} */
export const keyed = (within, key) => within.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Whether a key would type into a field. @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select"));
