// Choosing files, and saving them.

import { h } from "./dom.js";

/** Resolves with the chosen file, or with nothing. @param {string} accept @returns {Promise<File | undefined>} */
export function chooseFile(accept) {
  return new Promise((resolve) => {
    /** @type {HTMLInputElement} */
    const picker = h("input", {
      type: "file",
      accept,
      onchange: () => resolve(picker.files?.[0]),
      oncancel: () => resolve(undefined),
    });
    picker.click();
  });
}

/** @param {string} name @param {string} text */
export function saveText(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
