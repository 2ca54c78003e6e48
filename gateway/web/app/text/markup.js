// The markup of a scene's text, read as the server's package markup reads it.

/** A stretch of text with a class. "sign" is a character of markup. @typedef {{from: number, to: number, style: string}} Styled */

const token = /\\[!-/:-@[-`{-~]|\\(?=\n)|\*+|\[\^[^\][\\*\s]{1,64}\]:?|^[ \t]*>[ \t]?/gm;

/** Finds the emphasis, footnote marks and signs in one paragraph. @param {string} paragraph */
export function stylesOf(paragraph) {
  /** @type {Styled[]} */
  const styles = [];
  /** @type {Record<string, number[]>} */
  const open = { italic: [], bold: [] };
  const add = (/** @type {string} */ style, /** @type {number} */ from, /** @type {number} */ to) =>
    styles.push({ from, to, style });
  for (const { 0: found, index: from } of paragraph.matchAll(token)) {
    const to = from + found.length;
    if (found[0] === "\\") add("sign", from, from + 1);
    else if (found[0] === "[") {
      add("note", from, to);
      add("sign", from, from + 2);
      add("sign", from + found.indexOf("]"), to);
    } else if (found[0] !== "*") add("sign", from, to);
    else if (found.length <= 3) {
      const [left, right] = [classOf(paragraph[from - 1]), classOf(paragraph[to])];
      for (const [style, stars] of /** @type {const} */ ([
        ["italic", 1],
        ["bold", 2],
      ])) {
        if (!(found.length & stars)) continue;
        const at = from + (found.length === 3 && style === "bold" ? 1 : 0);
        const start = holds(left, right) ? open[style].pop() : undefined;
        if (start !== undefined) {
          add(style, start, to);
          add("sign", start, start + stars);
          add("sign", at, at + stars);
        } else if (holds(right, left)) open[style].push(at);
      }
    }
  }
  return styles;
}

/** @param {string} paragraph */
export const isQuotation = (paragraph) => /^\s*>/.test(paragraph);

/** Keeps pasted asterisks and backslashes from being read as markup. @param {string} text */
export const escapeMarkup = (text) => text.replace(/[*\\]/g, "\\$&");

/** @param {string} [character] */
const classOf = (character = " ") =>
  /\s/.test(character) ? "space" : /[\p{P}\p{S}]/u.test(character) ? "mark" : "letter";

/** Whether emphasis can have an edge between two characters. @param {string} inside @param {string} outside */
const holds = (inside, outside) => inside === "letter" || (inside === "mark" && outside !== "letter");
