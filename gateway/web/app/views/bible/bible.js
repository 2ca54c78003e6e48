// The story bible: what is true in the book, and how it is written.

import { sectioned } from "../../ui/layout.js";
import { lore } from "./lore.js";
import { notes } from "./notes.js";
import { dismissals, wordList } from "./words.js";

/** @param {BookVisit} visit */
export const view = (visit) =>
  sectioned(visit, "Story bible", visit.project.link("bible"), [
    ["lore", "People and places", lore],
    ["notes", "Notes on style", notes],
    ["words", "Word list", wordList],
    ["dismissed", "Dismissed findings", dismissals],
  ]);
