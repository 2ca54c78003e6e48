// What a job would ask of a model, said before it starts.

import { h } from "../ui/dom.js";
import { count, money, sentence } from "../ui/format.js";
import { live } from "../ui/states.js";

/** @param {Project} project @param {string} kind @param {Open} args */
export function forecast(project, kind, args) {
  const element = h("div.stack.tight", { role: "status" });
  live(element, async () => {
    const estimate = await project.post("/preflights", { kind, args });
    if (!estimate.available)
      return h(
        "p.notices",
        sentence(estimate.reason),
        " ",
        h(
          "a",
          { href: project.link("settings", "models"), onclick: () => element.closest("dialog")?.close() },
          "Model settings",
        ),
      );
    const where = estimate.remote
      ? "The text may be sent to the remote model."
      : "The text goes only to your local model.";
    const cost =
      estimate.worst_usd > 0 &&
      ` Likely ${money(estimate.likely_usd)}, at worst ${money(estimate.worst_usd)}; ${money(estimate.remaining_usd)} is left in the budget.`;
    return [
      h("p.muted", `${estimate.model}, about ${count(estimate.calls, "call")}. ${where}`, cost),
      !estimate.fits && h("p.problem", sentence(estimate.reason)),
    ];
  });
  return element;
}

/** @param {Settings["budget"]} budget */
export const spending = ({ spent_usd: spent, hard_usd: cap }) => `${money(spent)} of ${money(cap)} spent`;
