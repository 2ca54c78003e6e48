// Where the text may go, and what may be spent.

import { ask } from "../../ui/dialog.js";
import { fill, h } from "../../ui/dom.js";
import { sentence } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { live } from "../../ui/states.js";
import { spending } from "../forecast.js";
import { amount, oneOf } from "./controls.js";

const modes = [
  ["local_only", "Only a local model", "The text never goes to a remote model."],
  ["local_then_remote", "A local model first", "The remote model stands in when the local one cannot answer."],
  ["remote_only", "Only the remote model", "The scenes that you ask about are sent to its provider."],
];

/** @param {BookVisit} visit */
export function models({ project, signal }) {
  const consent = (/** @type {string} */ mode) =>
    mode === "local_only" ||
    project.settings.ai_mode !== "local_only" ||
    ask({
      title: "Let this book’s text leave this server?",
      body: h(
        "p",
        "When a model is asked to read or rewrite, those scenes, the story bible and your notes go to the remote model’s provider, under that provider’s terms.",
      ),
      confirm: "Allow it",
      danger: true,
    });
  const state = h("div.stack", { role: "status" });
  const check = live(state, async () => {
    const scene = project.editable && project.outline.scenes[0];
    const estimate =
      scene && (await project.post("/preflights", { kind: "critique", args: { scene_ids: [scene.id] } }));
    return (
      estimate &&
      (estimate.available
        ? h("p.muted", `This book uses ${estimate.model}.`)
        : h("p.notices", sentence(estimate.reason)))
    );
  });
  const spent = h("div.stack.tight");
  const drawSpent = () => {
    const { budget } = project.settings;
    fill(
      spent,
      h("progress", { "aria-label": "Spent", max: budget.hard_usd || 1, value: budget.spent_usd }),
      h("p", spending(budget)),
    );
  };
  drawSpent();
  project.on(/^settings$/, drawSpent, signal);
  project.watch(/^project\.changed/, check, signal);
  return [
    card(
      "Models",
      "The rules need no model. One can also read for logic, character and pacing, and rewrite a passage when you ask.",
      oneOf(project, "ai_mode", "Where the text may go", modes, consent),
      state,
    ),
    card(
      "Budget",
      "For the whole life of this book.",
      spent,
      h(
        "div.columns",
        amount(project, "budget.soft_usd", "Warn at, in dollars"),
        amount(project, "budget.hard_usd", "Stop at, in dollars", "It is never passed."),
        amount(project, "budget.hard_tokens", "Stop at, in tokens", "Zero means no cap."),
      ),
    ),
  ];
}
