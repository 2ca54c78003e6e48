// Searching the whole book. A replacement becomes a proposal, so that each change can be seen first.

import { go } from "../../state/route.js";
import { button, choice, iconButton, input } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { inline } from "../../ui/prose.js";
import { live } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { replaceAnywhere, replaceWords } from "./replace.js";

const pageSize = 100;

export class SearchPane {
  /** @type {import("./page.js").Page | undefined} */
  #page;
  /** @type {Hit[]} */
  #hits = [];
  #limit = pageSize;
  #pause = 0;
  #words = false;
  #query = input("", {
    type: "search",
    maxlength: 500,
    placeholder: "Find in the book",
    "aria-label": "Find",
    oninput: () => this.#restart(200),
  });
  #replacement = input("", { placeholder: "Replace with", "aria-label": "Replace with" });
  #results = h("div.scroller.results");
  #refresh = live(this.#results, () => this.#find());

  /** @param {Project} project @param {AbortSignal} signal @param {() => void} onclose */
  constructor(project, signal, onclose) {
    this.project = project;
    const toggleWords = () => {
      this.#words = !this.#words;
      this.#restart(0);
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const links = [...this.#results.querySelectorAll("a")];
      const at = links.indexOf(/** @type {HTMLAnchorElement} */ (event.target));
      const forward = event.key === "ArrowDown" || (event.key === "Enter" && event.target === this.#query);
      if (event.key === "Escape") return onclose();
      if (!forward && event.key !== "ArrowUp") return;
      event.preventDefault();
      const next = links[at + (forward ? 1 : -1)];
      (next ?? this.#query).focus();
      next?.click();
    };
    this.element = h(
      "search.search",
      { onkeydown },
      h("div.pane-head", h("h2", "Search"), iconButton("close", "Back to the outline", onclose)),
      h(
        "div.stack.tight.inset",
        this.#query,
        choice("Whole words", { onchange: toggleWords }),
        project.editable && [this.#replacement, button("Review replacements", () => this.#replace())],
      ),
      this.#results,
    );
    project.watch(/^(scene|manuscript)\.changed/, () => this.element.isConnected && this.#refresh(), signal);
  }

  /** @param {import("./page.js").Page} page */
  attach(page) {
    this.#page = page;
    if (this.element.isConnected) this.#mark();
  }

  /** Starts from what is selected in the text, if that is short. */
  focus() {
    const editor = this.#page?.editor;
    const selected = editor?.text.slice(editor.range.from, editor.range.to) ?? "";
    if (/^.{1,80}$/.test(selected)) this.#query.value = selected;
    this.#query.focus();
    this.#query.select();
    this.#restart(0);
  }

  clearMarks() {
    for (const layer of ["hits", "chosen hit"]) this.#page?.editor.setMarks(layer, []);
  }

  /** @param {number} pause */
  #restart(pause) {
    this.#limit = pageSize;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(this.#refresh, pause);
  }

  #mark() {
    const page = this.#page;
    const here = page?.locate(this.#hits.filter((hit) => hit.scene_id === page.id)) ?? [];
    page?.editor.setMarks(
      "hits",
      here.map(({ from, to }) => ({ from, to, style: "hit" })),
    );
  }

  async #find() {
    const { project } = this;
    const q = this.#query.value.trim();
    const found = q
      ? await project.get("/search", { q, match: this.#words ? "words" : "text", limit: this.#limit })
      : { items: [] };
    this.#hits = found.items;
    this.clearMarks();
    if (this.element.isConnected) this.#mark();
    if (!q) return h("p.muted.inset", "Capitals and accents do not matter.");
    const more = () => {
      this.#limit = Math.min(this.#limit * 3, 10_000);
      return this.#refresh();
    };
    const line = (/** @type {Hit} */ hit) => {
      const before = hit.before.length > 40 ? `…${hit.before.slice(-40).replace(/^\S*\s/, "")}` : hit.before;
      const mark = { from: before.length, to: before.length + hit.quote.length, style: "hit" };
      const href = project.linkToPassage(hit);
      return h(
        "a",
        { href, "data-key": `${hit.scene_id} ${hit.range}`, onclick: (event) => event.currentTarget.focus() },
        inline(before + hit.quote + hit.after, [mark]),
      );
    };
    return [
      h("p.muted.inset", { role: "status" }, found.total ? count(found.total, "match", "matches") : "Nothing matches."),
      [...Map.groupBy(this.#hits, (hit) => hit.scene_id)].map(([scene, hits]) =>
        h("div", h("h3", project.placeOf(scene)), hits.map(line)),
      ),
      found.next && h("div.inset", button("Show more", more, { "data-key": "more" })),
    ];
  }

  async #replace() {
    const { project } = this;
    const [find, replace] = [this.#query.value.trim(), this.#replacement.value];
    if (!find) return this.#query.focus();
    await project.flush();
    const id = await (this.#words ? replaceWords : replaceAnywhere)(project, find, replace);
    if (id) go(project.link("proposals", id));
    else toast("There is nothing to replace.");
  }
}
