// Counting in text. The API's ranges are code points; strings and the DOM count UTF-16 units.

/** Returns a function from a code point offset in the text to its UTF-16 offset. @param {string} text */
export function unitsIn(text) {
  const astral = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match, earlier) => match.index - earlier);
  return (/** @type {number} */ point) => point + astral.findLastIndex((at) => at < point) + 1;
}

/** The number of code points before a UTF-16 offset. @param {string} text @param {number} offset */
export const pointsBefore = (text, offset) => [...text.slice(0, offset)].length;

/** Counts words as the server does. @param {string} text */
export const countWords = (text) => text.split(/[\s—–]+|--/).filter((run) => /[\p{L}\p{Nd}]/u.test(run)).length;
