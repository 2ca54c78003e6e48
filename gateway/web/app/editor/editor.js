// The editor. Its truth is a string. The browser makes plain edits within a paragraph itself, so that input
// methods, spelling and dictation work as they do anywhere, and the string is read back; the rest is done here.

import { preferences } from "../state/preferences.js";
import { apply, changeBetween, moveOffset, moveSpans, wordChanges } from "../text/changes.js";
import { h } from "../ui/dom.js";
import { copyTo, pastedText } from "./clipboard.js";
import { gap, Surface } from "./surface.js";
import { curled, newParagraph, paragraphAt, toggleEmphasis } from "./typing.js";
import { UndoHistory } from "./undo.js";

/** @typedef {import("../text/changes.js").Change} Change */
/** @typedef {import("../ui/prose.js").Mark} Mark */

/** Fires "edit" when the user changes the text. */
export class Editor extends EventTarget {
  /** The last selection within the editor, which outlasts its focus. */
  selected = { anchor: 0, head: 0 };
  /** Resolves when no input method is composing. The text must not be set before then. */
  atRest = Promise.resolve();
  /** @type {(() => void) | undefined} */
  #endComposition;
  /** @type {Map<string, Mark[]>} */
  #layers = new Map();
  #history = new UndoHistory();
  #surface;

  /** @param {{text: string, label: string, language: string, editable: boolean, signal: AbortSignal}} options */
  constructor({ text, label, language, editable, signal }) {
    super();
    this.text = text;
    this.element = h("div.prose.editor", {
      contenteditable: String(editable),
      role: "textbox",
      tabindex: 0,
      lang: language || undefined,
      translate: "no",
      // Some browsers send what they check to a server, and Galley has its own rule for spelling.
      spellcheck: String(preferences.spellcheck),
      "aria-label": label,
      "aria-multiline": true,
      "aria-readonly": !editable,
      onbeforeinput: (event) => this.#beforeInput(event),
      oninput: () => this.#readBack(),
      onkeydown: (event) => editable && this.#keyDown(event),
      oncompositionstart: () => this.#startComposition(),
      oncompositionend: () => this.#finishComposition(),
      oncopy: (event) => this.#copy(event),
      oncut: (event) => this.#copy(event) && editable && this.#replaceSelection(""),
      onpaste: (event) => editable && this.#paste(event),
    });
    this.#surface = new Surface(this.element);
    this.#draw();
    document.addEventListener("selectionchange", () => this.#noteSelection(), { signal });
    signal.addEventListener("abort", () => this.#endComposition?.());
  }

  get range() {
    this.#noteSelection();
    const { anchor, head } = this.selected;
    return { from: Math.min(anchor, head), to: Math.max(anchor, head) };
  }

  /** Takes a text that was changed elsewhere. If it is the user's own doing, it can be undone. @param {string} text */
  setText(text, undoable = false) {
    if (text === this.text) return;
    this.#noteSelection();
    const changes = wordChanges(this.text, text);
    if (undoable) this.#history.record(this.text, changeBetween(this.text, text), false);
    else this.#history.rebase(changes);
    this.selected = {
      anchor: moveOffset(this.selected.anchor, changes),
      head: moveOffset(this.selected.head, changes),
    };
    this.#advance(changes);
    this.#draw(true);
  }

  /** A layer's marks move with the text, and go when their own text changes. @param {string} layer @param {Mark[]} marks */
  setMarks(layer, marks) {
    this.#layers.set(layer, marks);
    this.#noteSelection();
    this.#draw();
  }

  /** @param {string} layer */
  marks(layer) {
    return this.#layers.get(layer) ?? [];
  }

  /** @param {number} anchor @param {number} [head] */
  select(anchor, head = anchor) {
    this.selected = { anchor, head };
    this.focus();
    this.reveal(anchor);
  }

  focus() {
    const { selected } = this;
    this.element.focus({ preventScroll: true });
    this.#surface.select(selected);
  }

  /** Scrolls an offset to a comfortable height, unless it is in plain view. @param {number} offset */
  reveal(offset, gently = false) {
    const scroller = this.element.closest(".scroller");
    const spot = this.#surface.rectangleAt(offset);
    if (!scroller || !spot) return;
    const { top, bottom, height } = scroller.getBoundingClientRect();
    const [above, below] = [spot.top - top - 48, spot.bottom - bottom + 96];
    if (above < 0 || below > 0)
      scroller.scrollTop += gently ? (above < 0 ? above : below) : spot.top - top - height / 3;
  }

  /** Makes a change as the user's own. @param {import("./typing.js").Command} command */
  perform(command, typed = false) {
    const changed = command.text !== this.text.slice(command.from, command.to);
    if (changed) this.#history.record(this.text, command, typed);
    this.#make(command);
  }

  /** @param {import("./typing.js").Command} command */
  #make(command) {
    const end = command.from + command.text.length;
    this.selected = command.select ?? { anchor: end, head: end };
    this.#advance([command]);
    this.#draw(true);
    this.reveal(this.selected.head, true);
    this.dispatchEvent(new Event("edit"));
  }

  /** @param {Change[]} changes */
  #advance(changes) {
    this.text = apply(this.text, changes);
    for (const [layer, marks] of this.#layers) this.#layers.set(layer, moveSpans(marks, changes));
  }

  #draw(moved = false) {
    if (this.#endComposition) return;
    const disturbed = this.#surface.draw(this.text, [...this.#layers.values()].flat());
    this.element.classList.toggle("blank", this.text === "");
    if ((disturbed || moved) && document.activeElement === this.element) this.#surface.select(this.selected);
  }

  #noteSelection() {
    if (document.activeElement === this.element) this.selected = this.#surface.selection() ?? this.selected;
  }

  #readBack() {
    const text = this.#surface.read();
    this.selected = this.#surface.selection() ?? this.selected;
    const changed = text !== this.text;
    if (changed) {
      const change = changeBetween(this.text, text, this.selected.head);
      this.#history.record(this.text, change, true);
      this.#advance([change]);
    }
    this.#draw();
    if (changed) this.dispatchEvent(new Event("edit"));
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    if (!event.cancelable || event.isComposing) return;
    const { inputType: type } = event;
    this.selected = this.#surface.selection() ?? this.selected;
    const [target] = event.getTargetRanges();
    let { from, to } = this.range;
    if (target && (from === to || !type.startsWith("delete"))) {
      from = this.#surface.offsetOf(target.startContainer, target.startOffset);
      to = this.#surface.offsetOf(target.endContainer, target.endOffset);
    }
    const given = event.data ?? (event.dataTransfer ? pastedText(event.dataTransfer) : "");
    const text = preferences.curlyQuotes && type === "insertText" ? curled(this.text, from, given) : given;
    const plain = /^(insertText|insertReplacementText|delete(Content|Word).*)$/.test(type);
    // Browsers take liberties with line breaks, and with paragraphs that they empty.
    const { start, source } = paragraphAt(this.text, from);
    const within = from >= start && to <= start + source.length && to - from < source.length;
    if (plain && within && text === given && !(source + text).includes("\n")) return;

    event.preventDefault();
    if (type === "historyUndo" || type === "historyRedo") this.#step(type === "historyUndo" ? "undo" : "redo");
    else if (type === "formatItalic" || type === "formatBold")
      this.#emphasise(type === "formatBold" ? "bold" : "italic");
    else if (type === "insertParagraph") this.perform(newParagraph(this.text, from, to));
    else if (type === "insertLineBreak") this.perform({ from, to, text: "\\\n" });
    else if (type.startsWith("insert") && text) this.perform({ from, to, text }, plain);
    else if (type.startsWith("delete") && type !== "deleteByDrag") {
      if (this.text.slice(from - 1, to) === "\\\n") from--;
      this.perform({ from, to, text: "" }, plain);
    }
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
    const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    if (key === "z" || (key === "y" && event.ctrlKey)) this.#step(key === "y" || event.shiftKey ? "redo" : "undo");
    else if ((key === "i" || key === "b") && !event.shiftKey) this.#emphasise(key === "b" ? "bold" : "italic");
    else return;
    event.preventDefault();
  }

  /** @param {"undo" | "redo"} way */
  #step(way) {
    const change = this.#history.step(way, this.text);
    if (change) this.#make(change);
  }

  /** @param {"italic" | "bold"} style */
  #emphasise(style) {
    this.perform(toggleEmphasis(this.text, this.range.from, this.range.to, style));
  }

  /** @param {string} text */
  #replaceSelection(text) {
    this.perform({ ...this.range, text });
  }

  /** @param {ClipboardEvent} event */
  #copy(event) {
    const { from, to } = this.range;
    if (!event.clipboardData || from === to) return false;
    event.preventDefault();
    copyTo(event.clipboardData, this.text.slice(from, to));
    return true;
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    event.preventDefault();
    const text = event.clipboardData && pastedText(event.clipboardData);
    if (text) this.#replaceSelection(text);
  }

  #startComposition() {
    if (this.text.slice(this.range.from, this.range.to).includes(gap)) this.#replaceSelection("");
    if (this.#endComposition) return;
    this.atRest = new Promise((resolve) => {
      this.#endComposition = resolve;
    });
  }

  #finishComposition() {
    this.#endComposition?.();
    this.#endComposition = undefined;
    this.#readBack();
  }
}
