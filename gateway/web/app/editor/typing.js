// What some keys mean in a scene's markup.

import { isQuotation, stylesOf } from "../text/markup.js";
import { gap } from "./surface.js";

/** A change, and the selection after it if that is not simply its end. @typedef {import("../text/changes.js").Change & {select?: import("./surface.js").Selected}} Command */

/** @param {string} text @param {number} offset */
export function paragraphAt(text, offset) {
  let start = 0;
  for (const source of text.split(gap)) {
    if (offset <= start + source.length) return { start, source };
    start += source.length + gap.length;
  }
  return { start, source: "" };
}

/** Enter. Emphasis and a quotation go on in the new paragraph. @param {string} text @param {number} from @param {number} to @returns {Command} */
export function newParagraph(text, from, to) {
  const { start, source } = paragraphAt(text, from);
  const spans = stylesOf(source)
    .filter(({ style }) => style === "italic" || style === "bold")
    .map((span) => ({ from: start + span.from, to: start + span.to, stars: span.style === "bold" ? 2 : 1 }));
  const around = () => spans.filter((span) => span.from < from && to < span.to);
  // At the very edge of emphasis, the break goes outside it.
  for (const span of from === to ? around() : []) {
    if (/^\*+$/.test(text.slice(to, span.to))) from = to = span.to;
    else if (/^\*+$/.test(text.slice(span.from, from))) from = to = span.from;
  }
  const quoted = isQuotation(source) && from > start && to < start + source.length;
  if (text[from - 1] === " ") from--;
  if (text[to] === " ") to++;
  const stars = "*".repeat(around().reduce((set, span) => set | span.stars, 0));
  return { from, to, text: stars + gap + (quoted ? "> " : "") + stars };
}

/**
 * Puts emphasis on the selection or the word at the caret, or takes it off.
 * @param {string} text @param {number} from @param {number} to @param {"italic" | "bold"} style @returns {Command}
 */
export function toggleEmphasis(text, from, to, style) {
  const stars = style === "italic" ? "*" : "**";
  const { start, source } = paragraphAt(text, from);
  const [left, right] = [from - stars.length, to + stars.length];
  const isSign = stylesOf(source).some((s) => s.style === "sign" && start + s.from <= from && from <= start + s.to);
  if (text.slice(left, right) === stars + stars && !isSign) return { from: left, to: right, text: "" };
  const around = stylesOf(source).find((s) => s.style === style && start + s.from <= from && to <= start + s.to);
  if (around) {
    const [open, close] = [start + around.from, start + around.to];
    if (from === to && to + stars.length === close) return { from: close, to: close, text: "" };
    const inner = text.slice(open + stars.length, close - stars.length);
    return { from: open, to: close, text: inner, select: { anchor: open, head: open + inner.length } };
  }
  if (from === to) {
    const rest = /^[\p{L}\p{N}’']*/u.exec(text.slice(to, to + 100))?.[0].length ?? 0;
    const caret = from + stars.length;
    if (!rest) return { from, to, text: stars + stars, select: { anchor: caret, head: caret } };
    from -= /[\p{L}\p{N}’']*$/u.exec(text.slice(Math.max(0, from - 100), from))?.[0].length ?? 0;
    to += rest;
  }
  const marked = text.slice(from, to).replace(/[^\s>](?:.*\S)?/g, `${stars}$&${stars}`);
  return { from, to, text: marked, select: { anchor: from, head: from + marked.trimEnd().length } };
}

/** The curly form of a typed quotation mark, in a scene that is set with English curly ones. @param {string} text @param {number} at @param {string} typed */
export function curled(text, at, typed) {
  const [opening, closing] = { '"': "“”", "'": "‘’" }[typed] ?? "";
  if (!opening || !/[”’]/.test(text) || /[„«»]/.test(text)) return typed;
  const before = text.slice(Math.max(0, at - 4), at).replace(/\*+$/, "");
  const speechIsOpen = /“[^”\n]*$/.test(text.slice(paragraphAt(text, at).start, at));
  return /(^|[\s([“‘])$/.test(before) || (/[—–]$/.test(before) && !speechIsOpen) ? opening : closing;
}
