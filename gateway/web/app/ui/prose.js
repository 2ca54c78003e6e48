// Setting a scene's text in type.

import { isQuotation, stylesOf } from "../text/markup.js";
import { h } from "./dom.js";

/** A stretch to highlight. Of those that overlap, the last is on top. @typedef {{from: number, to: number, style: string, id?: string}} Mark */

/** A paragraph whose text content is exactly its source. Styles decide whether its signs show. @param {string} source @param {Mark[]} [marks] */
export function paragraph(source, marks = []) {
  const element = h("p", { class: isQuotation(source) && "quotation" }, inline(source, marks));
  if (source === "" || source.endsWith("\n")) element.append(h("br"));
  return element;
}

/** @param {string} source @param {Mark[]} [marks] */
export function inline(source, marks = []) {
  const styles = stylesOf(source);
  const edges = [0, source.length, ...[...styles, ...marks].flatMap(({ from, to }) => [from, to])];
  const cuts = [...new Set(edges)].filter((at) => at >= 0 && at <= source.length).sort((a, b) => a - b);
  return cuts.slice(1).map((to, i) => {
    const from = cuts[i];
    const covers = (/** @type {Mark} */ span) => span.from <= from && to <= span.to;
    const classes = styles
      .filter(covers)
      .map((span) => span.style)
      .join(" ");
    const text = classes ? h("span", { class: classes }, source.slice(from, to)) : source.slice(from, to);
    const mark = marks.findLast(covers);
    return mark ? h("mark", { class: mark.style, "data-id": mark.id }, text) : text;
  });
}

/** A text for reading. @param {string} text */
export const paragraphs = (text) =>
  text
    .split(/\n[ \t>]*\n/)
    .filter((source) => source.trim())
    .map((source) =>
      paragraph(
        source
          .trim()
          .replace(/(?<!\\| {2})\n/g, " ")
          .replace(/^(>.*?) > /, "$1 "),
      ),
    );
