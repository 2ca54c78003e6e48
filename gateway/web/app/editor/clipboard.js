// Turning what is pasted into a scene's markup.

import { escapeMarkup } from "../text/markup.js";

/** Marks text that was copied from the editor, and so is markup already. */
const ownType = "application/x-galley-text";

/** Markup from the clipboard is only ever parsed into a document that is inert, and read for its emphasis. */
const inert = window.trustedTypes?.createPolicy("clipboard", { createHTML: (html) => html });

/** @param {DataTransfer} data @param {string} text */
export function copyTo(data, text) {
  data.setData("text/plain", text);
  data.setData(ownType, text);
}

/** Keeps a word processor's italics and bold, unless that would change a single letter. @param {DataTransfer} data */
export function pastedText(data) {
  if (data.types.includes(ownType)) return data.getData(ownType);
  const plain = data
    .getData("text/plain")
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .normalize();
  const rich = fromHTML(data.getData("text/html")).normalize();
  const letters = (/** @type {string} */ text) => text.replace(/[\s*\\]/g, "");
  if (rich.includes("*") && !plain.includes("*") && letters(rich) === letters(plain)) return rich;
  return paragraphed(plain);
}

/** Lines are paragraphs, unless blank lines already say where those end. @param {string} text */
const paragraphed = (text) => (/\n\s*\n/.test(text) ? text.replace(/\n\s*\n/g, "\n\n") : text.replaceAll("\n", "\n\n"));

/** @param {string} html */
function fromHTML(html) {
  // Even an inert document reports each style as a breach of the page's policy.
  const bare = html
    .replace(/<style[\s\S]*?<\/style>|<(?:base|link)\b[^>]*>/gi, "")
    .replace(/(<[^<>]*\s)style=/gi, "$1data-style=");
  const { body } = new DOMParser().parseFromString(inert?.createHTML(bare) ?? bare, "text/html");
  /** @type {{text: string, stars: number}[]} */
  const runs = [];
  const add = (/** @type {string} */ text, /** @type {number} */ stars) => {
    const last = runs.at(-1);
    if (last?.stars === stars) last.text += text;
    else runs.push({ text, stars });
  };
  const visit = (/** @type {Node} */ node, /** @type {number} */ stars) => {
    if (node instanceof Text) add(escapeMarkup(node.data.replace(/[ \t\r\n]+/g, " ")), stars);
    if (!(node instanceof Element) || node.matches("script")) return;
    const style = node.getAttribute("data-style") ?? "";
    if (node.matches("i, em, cite") || /font-style:\s*italic/.test(style)) stars |= 1;
    if (node.matches("b, strong") || /font-weight:\s*(bold|[6-9]00)/.test(style)) stars |= 2;
    if (/font-weight:\s*(normal|400)/.test(style)) stars &= ~2;
    for (const child of node.childNodes) visit(child, stars);
    if (node.matches("p, div, br, li, tr, h1, h2, h3, h4, h5, h6")) add("\n", 0);
  };
  visit(body, 0);
  const marked = runs.map(({ text, stars }) =>
    text.replace(/\S(?:.*\S)?/g, `${"*".repeat(stars)}$&${"*".repeat(stars)}`),
  );
  return marked
    .join("")
    .replace(/\s*\n\s*/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}
