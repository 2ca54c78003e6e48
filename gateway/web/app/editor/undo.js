// Undo and redo. The browser's own stack cannot serve: it would be lost whenever a paragraph is drawn again,
// and would take back other people's changes.

import { moveSpans } from "../text/changes.js";

/** @typedef {import("../text/changes.js").Change} Change */

const mostSteps = 500;
const pauseBetweenSteps = 1000;

export class UndoHistory {
  /** Each stack holds the changes that lead away from the present text, the nearest last. @type {Record<"undo" | "redo", Change[]>} */
  #stacks = { undo: [], redo: [] };
  #lastTyped = Number.NEGATIVE_INFINITY;

  /** Records a change to a text. A burst of typing in one place is one step. @param {string} text @param {Change} change @param {boolean} typed */
  record(text, change, typed) {
    const { undo } = this.#stacks;
    const last = undo.at(-1);
    const soon = typed && performance.now() - this.#lastTyped < pauseBetweenSteps;
    if (last && soon && change.from <= last.to && change.to >= last.from) {
      const to = Math.max(last.to, change.to) + change.text.length - (change.to - change.from);
      const restored = text.slice(change.from, last.from) + last.text + text.slice(last.to, change.to);
      undo[undo.length - 1] = { from: Math.min(last.from, change.from), to, text: restored };
    } else if (undo.push(invert(text, change)) > mostSteps) undo.shift();
    this.#stacks.redo = [];
    this.#lastTyped = typed ? performance.now() : Number.NEGATIVE_INFINITY;
  }

  /** Returns the change that takes one step from the text, if there is one. @param {"undo" | "redo"} way @param {string} text */
  step(way, text) {
    const change = this.#stacks[way].pop();
    if (change) this.#stacks[way === "undo" ? "redo" : "undo"].push(invert(text, change));
    this.#lastTyped = Number.NEGATIVE_INFINITY;
    return change;
  }

  /** Moves the steps past somebody else's changes. A step that they touch is dropped, with those before it. @param {Change[]} changes */
  rebase(changes) {
    for (const way of /** @type {const} */ (["undo", "redo"])) {
      const kept = [];
      let theirs = changes;
      for (const step of this.#stacks[way].toReversed()) {
        const [moved] = moveSpans([step], theirs);
        if (!moved) break;
        kept.push(moved);
        const growth = step.text.length - (step.to - step.from);
        theirs = theirs.map((c) => (c.to <= step.from ? c : { ...c, from: c.from + growth, to: c.to + growth }));
      }
      this.#stacks[way] = kept.reverse();
    }
  }
}

/** @param {string} text @param {Change} change @returns {Change} */
const invert = (text, { from, to, text: inserted }) => ({
  from,
  to: from + inserted.length,
  text: text.slice(from, to),
});
