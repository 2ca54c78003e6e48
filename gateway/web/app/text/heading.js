// Reading a chapter's heading, which holds its number as the author wrote it.

/** Splits "Chapter IV: The Moor" into its three parts. Any other heading is all name. @param {string} title */
export function splitHeading(title) {
  const [, word = "", number = "", name = title] =
    /^(chapter|chapitre|kapitel)\s+([\p{L}\d-]+)\s*[:.—–]\s+(.+)$/iu.exec(title) ?? [];
  return { word, number, name };
}
