// One scene, open for writing.

import { Editor } from "../../editor/editor.js";
import { prefer, preferences } from "../../state/preferences.js";
import { moveSpans, wordChanges } from "../../text/changes.js";
import { countWords, unitsIn } from "../../text/count.js";
import { button, iconButton } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { saveText } from "../../ui/files.js";
import { count, number, sentence } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { menu } from "../../ui/menu.js";
import { askForRewrite } from "../proposals/instruct.js";
import { keyName, shortcut } from "../shortcuts.js";
import { describeScene, splitScene } from "./arrange.js";
import { conflictPanel } from "./conflict.js";
import { chapterHeading } from "./reader.js";

const cursorsKept = 50;

export class Page {
  #heading = h("div");
  #turns = h("nav.turns", { "aria-label": "Scenes beside this one" });
  #alert = h("div.alert");
  #words = h("span.muted");
  #saved = h("span.saved", { role: "status" });
  /** What the alert is about, so that typing does not draw it again. @type {unknown} */
  #alerted;
  #counting = 0;

  /** @param {Project} project @param {import("../../state/draft.js").Draft} draft @param {AbortSignal} signal */
  constructor(project, draft, signal) {
    this.project = project;
    this.draft = draft;
    this.signal = signal;
    this.id = draft.scene.id;
    const { editable, language } = project;
    this.editor = new Editor({
      text: draft.text,
      label: `The text of ${project.placeOf(this.id)}`,
      language,
      editable,
      signal,
    });
    const paper = h("article.paper", this.#heading, this.editor.element, this.#turns);
    this.element = h("div.page", h("div.scroller", paper), this.#alert);
    this.status = [
      this.#words,
      editable && this.#saved,
      iconButton("more", "Scene actions", (event) => this.#menu(event)),
    ];

    draft.atRest = () => this.editor.atRest;
    this.editor.addEventListener("edit", () => signal.aborted || draft.edit(this.editor.text));
    const takeText = (/** @type {Event} */ event) =>
      this.editor.setText(draft.text, /** @type {CustomEvent} */ (event).detail.undoable);
    draft.addEventListener("text", takeText, { signal });
    draft.addEventListener("state", () => this.#drawState(), { signal });
    signal.addEventListener("abort", () => {
      draft.atRest = () => Promise.resolve();
      if (draft.dirty) draft.sync();
      this.#keepCursor();
    });
    project.on(/^outline$/, () => this.#drawPlace(), signal);
    if (editable) shortcut("Mod+Enter", () => splitScene(this), signal);
    this.#drawPlace();
    this.#drawState();
    this.#count();
    // An event that came while the scene was being fetched had no draft to tell.
    const catchUp = () => draft.refresh(project.scene(this.id)?.version);
    project.on(/^(outline|counts)$/, catchUp, signal);
    catchUp();
    addEventListener("pagehide", () => this.#keepCursor(), { signal });
  }

  /** Goes back to where the author last was. On a tablet it leaves the keyboard down. @param {boolean} focus */
  resume(focus) {
    const at = Math.min(preferences.cursors[this.draft.path] ?? 0, this.editor.text.length);
    this.editor.selected = { anchor: at, head: at };
    if (focus && !matchMedia("(pointer: coarse)").matches) this.editor.focus();
    if (at) this.editor.reveal(at);
  }

  #keepCursor() {
    const others = Object.entries(preferences.cursors).filter(([path]) => path !== this.draft.path);
    prefer({
      cursors: Object.fromEntries([...others.slice(-cursorsKept), [this.draft.path, this.editor.selected.head]]),
    });
  }

  /**
   * Finds ranges of some version of the scene in the editor's text. Those whose text has changed are left out.
   * @template {{scene_version: string, range: CodePoints}} T
   * @param {T[]} passages @returns {{from: number, to: number, passage: T}[]}
   */
  locate(passages) {
    return [...Map.groupBy(passages, (passage) => passage.scene_version)].flatMap(([version, group]) => {
      const text = this.draft.textAt(version);
      if (text === undefined) return [];
      const units = unitsIn(text);
      const spans = group.map((passage) => ({ from: units(passage.range[0]), to: units(passage.range[1]), passage }));
      return text === this.editor.text ? spans : moveSpans(spans, wordChanges(text, this.editor.text));
    });
  }

  /** Brings a range into view, and selects it unless the user is working in a pane. @param {CodePoints} range @param {string} version */
  show(range, version) {
    const [spot] = this.locate([{ scene_version: version, range }]);
    if (!spot) return;
    if (!document.activeElement?.closest(".search")) return this.editor.select(spot.from, spot.to);
    this.editor.setMarks("chosen hit", [{ from: spot.from, to: spot.to, style: "hit chosen" }]);
    this.editor.selected = { anchor: spot.from, head: spot.to };
    this.editor.reveal(spot.from);
  }

  #drawPlace() {
    const { project } = this;
    const { scenes } = project.outline;
    const at = scenes.findIndex(({ id }) => id === this.id);
    if (at < 0) return;
    const named = scenes[at].title || project.scenesOf(scenes[at].chapter_id).length > 1;
    fill(this.#heading, chapterHeading(project, scenes[at].chapter_id, "h1", named && project.sceneName(scenes[at])));
    const turn = (/** @type {OutlineScene | undefined} */ scene, /** @type {"back" | "forward"} */ way) =>
      scene &&
      h(
        "a",
        { class: way, href: project.link("manuscript", scene.id) },
        icon(way),
        h("span", project.placeOf(scene.id)),
      );
    fill(this.#turns, turn(scenes[at - 1], "back"), turn(scenes[at + 1], "forward"));
  }

  #drawState() {
    const { draft } = this;
    const [state, text] = saveState(draft);
    if (this.#saved.textContent !== text) {
      this.#saved.dataset.state = state;
      // Routine saves would interrupt a screen reader at every pause.
      this.#saved.ariaLive = state === "saved" || state === "saving" ? "off" : "polite";
      fill(this.#saved, state === "saved" && icon("check"), text);
    }
    this.#counting ||= setTimeout(() => this.#count(), 500);
    const refusal = state === "refused" && draft.trouble?.message;
    const subject = draft.gone || draft.conflict || refusal;
    if (subject === this.#alerted) return;
    this.#alerted = subject;
    this.editor.element.contentEditable = String(this.project.editable && !draft.gone);
    const copy = button("Download this text", () => saveText("scene.md", this.editor.text));
    const panel = (/** @type {string} */ message, /** @type {Child} */ action) =>
      h("div.row.between", { role: "alert" }, h("p", message), h("div.row", action, copy));
    const history = h("a.button", { href: this.project.link("history") }, "Open History");
    if (draft.gone)
      fill(
        this.#alert,
        panel("This scene has been deleted. History keeps its text, with anything that you had just typed.", history),
      );
    else if (draft.conflict) fill(this.#alert, conflictPanel(draft, this.editor));
    else fill(this.#alert, refusal && panel(`Not saved. ${sentence(refusal)}`, null));
  }

  #count() {
    this.#counting = 0;
    const [words, target] = [countWords(this.editor.text), Number(this.draft.scene.meta.word_target)];
    fill(this.#words, target ? `${number(words)} of ${count(target, "word")}` : count(words, "word"));
  }

  /** @param {Event} event */
  #menu(event) {
    const { project, editor } = this;
    const { editable } = project;
    const partly = editor.range.from < editor.range.to;
    menu(event, [
      editable && { label: "Title, point of view and target…", run: () => describeScene(this) },
      editable && {
        label: `Rewrite ${partly ? "the selection" : "the scene"} with a model…`,
        run: () => askForRewrite(this),
      },
      editable && { label: "Split at the cursor", keys: keyName("Mod+Enter"), run: () => splitScene(this) },
      { label: "This scene’s history", run: () => location.assign(project.link("history", "", { scene: this.id })) },
    ]);
  }
}

/** @param {import("../../state/draft.js").Draft} draft */
function saveState({ dirty, gone, conflict, trouble, refused, onDevice }) {
  if (gone) return ["gone", "Deleted"];
  if (conflict) return ["conflict", "Two versions"];
  if (!dirty) return ["saved", "Saved"];
  if (!trouble) return ["saving", "Saving…"];
  if (refused) return ["refused", "Not saved"];
  return ["offline", onDevice === "no" ? "Not saved yet" : "Kept on this device"];
}
