// The critique pane, and the underlines that go with it.

import { preferences } from "../../state/preferences.js";
import { go } from "../../state/route.js";
import { button, segments } from "../../ui/controls.js";
import { fill, h, isTyping, keyed } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { empty, failure, serial } from "../../ui/states.js";
import { actOnToast } from "../../ui/toast.js";
import { askForRewrite } from "../proposals/instruct.js";
import { shortcut } from "../shortcuts.js";
import { Filters, severities } from "./filters.js";
import { findingCard } from "./finding-card.js";
import { runner } from "./run.js";

const cardsAtOnce = 100;
const layer = "findings";

export class CritiquePane {
  /** @type {import("./page.js").Page | undefined} */
  #page;
  /** The open scene's findings. @type {Finding[]} */
  #here = [];
  /** The first of the whole book's, if that is the scope. @type {Finding[] | undefined} */
  #everywhere;
  /** Those that have been dealt with, and that the server has yet to withdraw. @type {Set<string>} */
  #settled = new Set();
  #wholeBook = false;
  /** The open scene has not been read in its present version. */
  #pending = false;
  #chosen = "";
  #limit = cardsAtOnce;
  #list = h("div.scroller.findings", { tabindex: -1 });
  #filters = new Filters(() => (this.#wholeBook ? this.#load() : this.#draw()));

  /** @param {Project} project @param {import("./findings.js").Findings} findings @param {AbortSignal} signal @param {() => void} reveal Opens the pane. */
  constructor(project, findings, signal, reveal) {
    this.project = project;
    this.findings = findings;
    this.reveal = reveal;
    const scope = segments(
      "Findings of",
      [
        ["", "Scene"],
        ["book", "Book"],
      ],
      "",
      (which) => {
        this.#wholeBook = which === "book";
        this.#load();
      },
    );
    this.element = h(
      "aside.pane.critique",
      { "aria-label": "Critique", onkeydown: (event) => this.#keyDown(event) },
      h("div.pane-head", h("h2", "Critique"), scope),
      this.#filters.element,
      this.#list,
      project.editable && runner(project, () => this.#page?.id, signal),
    );
    const concerns = (/** @type {string[] | undefined} */ ids) =>
      this.#wholeBook || !ids || ids.includes(this.#page?.id ?? "");
    project.on(/^(findings\.changed|resync)$/, (news) => concerns(news.scene_ids) && this.#load(), signal);
    findings.addEventListener("tally", () => this.#wholeBook && this.#drawCards());
    shortcut("F8", () => this.#step(1), signal);
    shortcut("Shift+F8", () => this.#step(-1), signal);
  }

  /** @param {import("./page.js").Page | undefined} page */
  attach(page) {
    this.#page = page;
    this.#here = [];
    if (!page) return;
    page.editor.element.addEventListener("click", ({ target }) => {
      const id = target instanceof Element && target.closest("mark")?.dataset.id;
      if (!id || !getSelection()?.isCollapsed) return;
      this.reveal();
      this.#highlight(id);
    });
    if (!this.#wholeBook) fill(this.#list);
    this.#load();
  }

  /** Shows a finding in the text, and gives its card the focus. @param {string} id */
  choose(id) {
    const finding = this.#listed().find((finding) => finding.id === id);
    this.reveal();
    this.#highlight(id);
    keyed(this.#list, id)?.focus();
    if (finding && finding.scene_id !== this.#page?.id)
      go(this.project.link("manuscript", finding.scene_id, { finding: id }));
    else this.#showChosen();
  }

  #load = serial(async () => {
    const page = this.#page;
    const { category, rule } = this.#filters;
    try {
      const severity = rule ? "" : preferences.severities.join(",");
      const [here, everywhere] = await Promise.all([
        page ? this.project.list("/findings", { scene_id: page.id }) : [],
        this.#wholeBook
          ? this.project.get("/findings", { category, rule, severity, limit: this.#limit + 1 })
          : undefined,
      ]);
      if (page !== this.#page) return;
      if (page && here.some((finding) => page.draft.textAt(finding.scene_version) === undefined))
        await page.draft.refresh();
      if (page !== this.#page) return;
      const arriving = this.#here.length === 0;
      this.#pending =
        !!page &&
        !here.length &&
        (await this.project.get("/findings/summary", { scene_id: page.id })).scenes[0].pending;
      // While a save is being read, the last findings still hold for the text that it left alone.
      if (page !== this.#page || (this.#pending && !arriving && !this.#wholeBook)) return;
      [this.#here, this.#everywhere] = [here, everywhere?.items];
      for (const id of this.#settled) if (!this.#all().some((finding) => finding.id === id)) this.#settled.delete(id);
      const sought = arriving && here.find(({ id }) => id === this.#chosen);
      if (sought && !preferences.severities.includes(sought.severity)) this.#filters.toggle(sought.severity);
      this.#draw();
      if (sought) this.#showChosen();
    } catch (error) {
      if (!this.#list.querySelector(".finding")) fill(this.#list, failure(error, this.#load));
    }
  });

  #all() {
    return this.#everywhere ?? this.#here;
  }

  #listed(findings = this.#all()) {
    return findings.filter((finding) => this.#filters.admits(finding) && !this.#settled.has(finding.id));
  }

  #draw() {
    const spots = this.#page?.locate(this.#listed(this.#here)) ?? [];
    const weight = (/** @type {Finding} */ { id, severity }) =>
      id === this.#chosen ? 1 : -severities.indexOf(severity);
    spots.sort((a, b) => weight(a.passage) - weight(b.passage));
    const marks = spots.map(({ from, to, passage: { id, severity } }) => ({
      from,
      to,
      id,
      style: id === this.#chosen ? `${severity} chosen` : severity,
    }));
    this.#page?.editor.setMarks(layer, marks);
    this.#drawCards();
  }

  #drawCards() {
    const { project } = this;
    const tallies = [...this.findings.tallies.values()];
    const open = this.#here.filter(({ id }) => !this.#settled.has(id));
    const total = (/** @type {Severity} */ severity) =>
      this.#wholeBook
        ? tallies.reduce((sum, { counts }) => sum + counts[severity], 0)
        : open.filter((f) => f.severity === severity).length;
    this.#filters.draw(
      total,
      this.#wholeBook ? tallies.flatMap(({ rules }) => Object.keys(rules)) : open.map(({ rule }) => rule),
    );

    const listed = this.#listed();
    const editor = this.#page?.editor;
    const marks = new Map(editor?.marks(layer).map((mark) => [mark.id, mark]));
    const around = (/** @type {Finding} */ { id }) => {
      const mark = marks.get(id);
      return editor && mark
        ? [editor.text.slice(Math.max(0, mark.from - 40), mark.from), editor.text.slice(mark.to, mark.to + 40)]
        : ["", ""];
    };
    const cards = listed
      .slice(0, this.#limit)
      .map((finding, i) => [
        this.#wholeBook && finding.scene_id !== listed[i - 1]?.scene_id && h("h3", project.placeOf(finding.scene_id)),
        findingCard(
          project,
          finding,
          around(finding),
          () => this.choose(finding.id),
          finding.id === this.#chosen ? this.#actions(finding) : undefined,
        ),
      ]);
    const showMore = () => {
      this.#limit += cardsAtOnce;
      return this.#load();
    };
    const hints = !preferences.severities.includes("hint") && total("hint");
    const showHints =
      !!hints &&
      button(`Show ${count(hints, "hint")} on style`, () => this.#filters.toggle("hint"), { class: "small" });
    const nothing =
      this.#pending && !this.#wholeBook
        ? empty("Not read yet", "Findings appear here once the critique has read this scene.")
        : empty(
            "Nothing to query",
            `No finding in this ${this.#wholeBook ? "book" : "scene"} passes the filters.`,
            showHints,
          );
    const hadFocus = this.#list.contains(document.activeElement);
    fill(this.#list, listed.length ? cards : nothing, listed.length > this.#limit && button("Show more", showMore));
    if (hadFocus && !this.#list.contains(document.activeElement))
      (keyed(this.#list, this.#chosen) ?? this.#list).focus({ preventScroll: true });
  }

  /** @param {string} id */
  #highlight(id) {
    this.#chosen = id;
    this.#limit = Math.max(this.#limit, this.#listed().findIndex((finding) => finding.id === id) + 1);
    this.#draw();
    keyed(this.#list, id)?.parentElement?.scrollIntoView({ block: "nearest" });
  }

  #showChosen() {
    const editor = this.#page?.editor;
    const mark = editor?.marks(layer).find(({ id }) => id === this.#chosen);
    if (!editor || !mark) return;
    editor.reveal(mark.from);
    if (document.activeElement !== editor.element) editor.selected = { anchor: mark.to, head: mark.to };
  }

  /** Goes on from the cursor while it is in the text, and otherwise from the chosen card. @param {1 | -1} by */
  #step(by) {
    const editor = this.#page?.editor;
    const ids = this.#listed().map(({ id }) => id);
    let next = ids.at((Math.max(ids.indexOf(this.#chosen), by > 0 ? -1 : 0) + by) % ids.length);
    if (editor?.element === document.activeElement) {
      const marks = editor.marks(layer).toSorted((a, b) => a.from - b.from);
      const head = editor.range.to;
      next =
        (by > 0 ? marks.find(({ to }) => to >= head) : marks.findLast(({ from }) => from <= head))?.id ??
        ids.at(by > 0 ? 0 : -1);
    }
    if (next) this.choose(next);
  }

  /** @param {Finding} finding @returns {import("./finding-card.js").Action[]} */
  #actions(finding) {
    const { findings } = this;
    const settle = (/** @type {(finding: Finding) => Promise<unknown>} */ act) => async () => {
      await act.call(findings, finding);
      const ids = this.#listed().map(({ id }) => id);
      const next = ids[ids.indexOf(finding.id) + 1];
      if (ids.includes(finding.id)) this.#settled.add(finding.id);
      if (next && this.#chosen === finding.id && this.element.contains(document.activeElement)) this.choose(next);
      else this.#draw();
    };
    const rewrite = () => {
      const [page, mark] = [this.#page, this.#page?.editor.marks(layer).find(({ id }) => id === finding.id)];
      if (page && mark) page.editor.selected = { anchor: mark.from, head: mark.to };
      if (page && mark) askForRewrite(page, finding.message);
    };
    const actions = [
      finding.replacement !== undefined && { key: "F", label: "Fix", run: settle(findings.fix) },
      { key: "D", label: "Dismiss", run: settle(findings.dismiss) },
      ["typo", "misspelt-name"].includes(finding.rule) && {
        key: "W",
        label: "Add word",
        run: settle(findings.learnWord),
      },
      { key: "R", label: "Remember", run: settle(findings.remember) },
      finding.source === "model" && { key: "M", label: "Rewrite", run: rewrite },
    ];
    return this.project.editable ? actions.filter((action) => action !== false) : [];
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    if ((event.ctrlKey || event.metaKey) && event.key === "z") actOnToast();
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {HTMLElement | null} */
    const action = /^[a-z]$/i.test(event.key)
      ? this.#list.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`)
      : null;
    if (action) event.repeat || action.click();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") this.#step(event.key === "ArrowUp" ? -1 : 1);
    else if (event.key === "Escape") this.#page?.editor.focus();
    else return;
    event.preventDefault();
  }
}
