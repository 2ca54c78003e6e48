// The manuscript view: the outline or the search on the left, the page in the middle, the critique on the right.

import { openDraft } from "../../state/drafts.js";
import { prefer, preferences } from "../../state/preferences.js";
import { currentRoute, go } from "../../state/route.js";
import { button, iconButton, segments } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { empty, failure, loading } from "../../ui/states.js";
import { wasStopped } from "../../ui/toast.js";
import { shortcut } from "../shortcuts.js";
import { addChapter } from "./arrange.js";
import { CritiquePane } from "./critique.js";
import { Findings } from "./findings.js";
import { OutlinePane } from "./outline.js";
import { Page } from "./page.js";
import { reader } from "./reader.js";
import { SearchPane } from "./search.js";

/** Below this width one pane shows at a time, and the outline lies over the page. */
const roomy = matchMedia("(min-width: 1100px)");

/** @param {BookVisit} visit */
export const view = (visit) => new Manuscript(visit).element;

class Manuscript {
  /** @type {Page | undefined} */
  #page;
  #scene = "";
  #reading = false;
  #leave = new AbortController();
  #left = h("aside.pane.left", { "aria-label": "Outline and search" });
  #stage = h("div.stage");
  #modes = h("div");
  #status = h("div.row.end.status");
  #toggles = {
    outline: iconButton("left", "Outline", () => this.#showPane("outline", this.#left.hidden === true)),
    critique: iconButton("right", "Critique", () => this.#showPane("critique", this.critique.element.hidden === true)),
  };

  /** @param {BookVisit} visit */
  constructor(visit) {
    const { project, signal } = visit;
    this.project = project;
    const findings = new Findings(project, signal);
    this.outline = new OutlinePane(project, findings, signal, () => this.#search());
    this.search = new SearchPane(project, signal, () => this.#showOutline());
    this.critique = new CritiquePane(project, findings, signal, () => this.#showPane("critique", true, false));
    this.#left.append(this.outline.element);
    const toolbar = h("div.toolbar", this.#toggles.outline, this.#modes, this.#status, this.#toggles.critique);
    this.element = h("div.manuscript", this.#left, h("div.middle", toolbar, this.#stage), this.critique.element);

    this.#stage.addEventListener("pointerdown", () => roomy.matches || this.#fit());
    roomy.addEventListener("change", () => this.#fit(), { signal });
    signal.addEventListener("abort", () => this.#leave.abort());
    shortcut("Mod+Shift+KeyF", () => this.#search(), signal);
    shortcut("Alt+KeyO", () => this.#showOutline(), signal);
    shortcut("Alt+KeyN", () => this.#turn(1), signal);
    shortcut("Alt+KeyP", () => this.#turn(-1), signal);
    shortcut("Mod+KeyS", () => project.flush(), signal);
    project.on(/^outline$/, () => this.#scene || this.#follow(currentRoute()), signal);
    visit.follow((route) => this.#follow(route));
    this.#fit();
    queueMicrotask(() => this.#follow(visit.route));
  }

  /** @param {Route} route */
  async #follow({ item, query }) {
    const { project } = this;
    const reading = query.has("read");
    const remembered = project.scene(preferences.places[project.id]) ?? this.#opening();
    const scene = item || remembered?.id || "";
    if (scene !== this.#scene || reading !== this.#reading || !this.#page) {
      if (!item && scene) history.replaceState(null, "", project.link("manuscript", scene, Object.fromEntries(query)));
      if (!roomy.matches && !query.has("finding")) this.#fit();
      this.#reading = reading;
      await this.#open(scene);
    }
    const [from, to] = (query.get("at") ?? "").split("-").map(Number);
    if (query.has("finding")) this.critique.choose(query.get("finding") ?? "");
    else if (to !== undefined) this.#page?.show([from, to], query.get("version") ?? "");
  }

  /** Where a book is first opened: past its front matter. */
  #opening() {
    const { project } = this;
    return (
      project.outline.scenes.find((scene) => project.chapter(scene.chapter_id)?.kind !== "front_matter") ??
      project.outline.scenes[0]
    );
  }

  /** @param {string} scene */
  async #open(scene) {
    const { project } = this;
    this.#leave.abort();
    this.#leave = new AbortController();
    const { signal } = this.#leave;
    this.#page = undefined;
    this.critique.attach(undefined);
    this.#arrive(scene);
    const switchMode = (/** @type {string} */ mode) =>
      go(project.link("manuscript", this.#scene, mode ? { read: "1" } : {}));
    fill(
      this.#modes,
      scene &&
        segments(
          "Mode",
          [
            ["", project.editable ? "Write" : "Scene"],
            ["read", "Read"],
          ],
          this.#reading ? "read" : "",
          switchMode,
        ),
    );
    this.element.classList.toggle("reading", this.#reading);
    fill(this.#status);
    if (!scene) {
      const start =
        project.editable && button("Add the first chapter", () => addChapter(project), { class: "primary" });
      return fill(
        this.#stage,
        empty("A blank book", "There is no text yet. If a file is being imported, it will appear here.", start),
      );
    }
    if (this.#reading)
      return fill(
        this.#stage,
        reader(project, scene, (seen) => this.#arrive(seen), signal),
      );
    fill(this.#stage, loading());
    try {
      const draft = await openDraft(project.id, scene, signal);
      if (signal.aborted) return;
      this.#page = new Page(project, draft, signal);
      fill(this.#stage, this.#page.element);
      fill(this.#status, this.#page.status);
      this.critique.attach(this.#page);
      this.search.attach(this.#page);
      this.#page.resume(!document.activeElement?.closest(".search, .critique, dialog"));
    } catch (error) {
      if (wasStopped(error)) return;
      const deleted = empty(
        "This scene is not in the book",
        "It may have been deleted. History keeps its text.",
        h("a.button", { href: project.link("history") }, "Open History"),
      );
      fill(this.#stage, project.scene(scene) ? failure(error, () => this.#open(scene)) : deleted);
    }
  }

  /** @param {string} scene */
  #arrive(scene) {
    this.#scene = scene;
    this.outline.select(scene, this.#reading);
    prefer({ places: { ...preferences.places, [this.project.id]: scene } });
  }

  /** @param {number} by */
  #turn(by) {
    const { scenes } = this.project.outline;
    const next = scenes[scenes.findIndex(({ id }) => id === this.#scene) + by];
    if (next) go(this.project.link("manuscript", next.id, this.#reading ? { read: "1" } : {}));
  }

  #search() {
    this.#showPane("outline", true);
    fill(this.#left, this.search.element);
    this.search.focus();
  }

  #showOutline() {
    this.#showPane("outline", true);
    fill(this.#left, this.outline.element);
    this.search.clearMarks();
    this.outline.focus();
  }

  /** @param {"outline" | "critique"} name @param {boolean} shown */
  #showPane(name, shown, remember = true) {
    if (shown && !roomy.matches) this.#fit();
    (name === "outline" ? this.#left : this.critique.element).hidden = !shown;
    this.#toggles[name].ariaExpanded = String(shown);
    if (remember && roomy.matches) prefer({ [name]: shown });
  }

  #fit() {
    for (const name of /** @type {const} */ (["outline", "critique"]))
      this.#showPane(name, roomy.matches && preferences[name], false);
  }
}
