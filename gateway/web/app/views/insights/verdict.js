// What the critique makes of the whole book.

import { badge } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { count, label } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { notices } from "../../ui/states.js";

/** @param {Project} project @param {CritiqueSummary} critique */
export function verdict(project, critique) {
  const score = (/** @type {CritiqueSummary["scores"][0]} */ { category, score, explanation }) =>
    h(
      "li.stack.tight",
      h("div.row.between", h("strong", label(category)), score ?? "Not judged"),
      h("progress", { "aria-label": category, max: 100, value: score ?? 0 }),
      h("small", explanation),
    );
  const priority = (/** @type {CritiqueSummary["priorities"][0]} */ first) =>
    h(
      "li.row.between",
      h("a", { href: project.link("manuscript", first.scene_id, { finding: first.finding_id }) }, label(first.rule)),
      badge(`${count(first.count, first.severity)} in ${count(first.scenes, "scene")}`, first.severity),
    );
  return h(
    "div.halves",
    card(
      "What to see to first",
      critique.summary,
      notices(critique.notices),
      h("ul.entries", critique.priorities.map(priority)),
    ),
    card("Scores", null, h("ul.stack", critique.scores.map(score))),
  );
}
