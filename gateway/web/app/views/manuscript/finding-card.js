// One finding in the critique pane.

import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { label, shorten } from "../../ui/format.js";
import { inline } from "../../ui/prose.js";

/** @typedef {{key: string, label: string, run: () => unknown}} Action */

/** Words beside the quotation. Their emphasis may begin or end beyond them, so it is left out. */
const context = (text = "") => h("span.muted", inline(text.replace(/(\\.)|\*/g, "$1")));

/**
 * @param {Project} project @param {Finding} finding @param {string[]} around The text before it and after it.
 * @param {() => void} onchoose @param {Action[]} [actions] Given if it is the chosen one.
 */
export function findingCard(project, finding, [before, after], onchoose, actions) {
  const { id, severity, rule, quote, replacement, message, source } = finding;
  const shown = (/** @type {string} */ text) =>
    shorten(text, 90).replace(/ {2,}|^ | $/g, (spaces) => "·".repeat(spaces.length));
  const passage =
    replacement === undefined
      ? shown(quote)
      : [h("del", shown(quote)), " ", replacement && h("ins", shown(replacement))];
  const [lead, tail] = quote.length > 40 ? [] : [/(\S+ )?\S* ?$/.exec(before)?.[0], /^ ?\S*( \S+)?/.exec(after)?.[0]];
  const maker = source.replace("plugin:", "");
  const heading =
    source === "local" || rule === maker ? label(rule) : `${label(rule.replace(`${maker}/`, ""))} · ${maker}`;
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
      h("span.rule", h("span.unseen", `${severity}: `), heading),
      h("span.quote", context(lead), passage, context(tail)),
      h("span.message", message),
    ),
    actions && h("div.actions.stack.tight", related, h("div.row.tight", buttons)),
  );
}
