// One finding in the critique pane.

import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { label, shorten } from "../../ui/format.js";

/** @typedef {{key: string, label: string, run: () => unknown}} Action */

/** @param {Project} project @param {Finding} finding @param {() => void} onchoose @param {Action[]} [actions] Given if it is the chosen one. */
export function findingCard(project, finding, onchoose, actions) {
  const { id, severity, rule, quote, replacement, message, source } = finding;
  const shown = (/** @type {string} */ text) =>
    shorten(text, 90).replace(/ {2,}|^ | $/g, (spaces) => "·".repeat(spaces.length));
  const passage =
    replacement === undefined
      ? shown(quote)
      : [h("del", shown(quote)), " ", replacement && h("ins", shown(replacement))];
  const origin = source === "local" ? "" : ` · ${source.replace("plugin:", "")}`;
  const related = finding.related?.map((other) =>
    h(
      "a",
      { href: project.linkToPassage(other) },
      `“${shorten(other.quote, 60)}”, in ${project.placeOf(other.scene_id)}`,
    ),
  );
  const buttons = actions?.map(({ key, label, run }, i) =>
    button([label, h("kbd", { "aria-hidden": true }, key)], run, {
      class: i === 0 && key === "F" ? "small primary" : "small",
      "aria-keyshortcuts": key,
    }),
  );
  return h(
    "div.finding",
    { class: `${severity} ${actions ? "chosen" : ""}` },
    h(
      "button",
      { type: "button", "data-key": id, "aria-expanded": !!actions, onclick: onchoose },
      h("span.rule", h("span.unseen", `${severity}: `), label(rule), origin),
      h("span.quote", passage),
      h("span.message", message),
    ),
    actions && h("div.actions.stack.tight", related, h("div.row.tight", buttons)),
  );
}
