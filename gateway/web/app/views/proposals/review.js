// One proposal, edit by edit.

import { ApiError } from "../../api/http.js";
import { badge, button } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { diff } from "../../ui/diff.js";
import { fill, h } from "../../ui/dom.js";
import { count, label, moment, number } from "../../ui/format.js";
import { live, notices } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";

const editsAtOnce = 200;

/** Takes an accepted proposal back, and asks first if later writing stands in the way. @param {Project} project @param {string} id */
export async function rollBack(project, id) {
  await project.flush();
  const undo = (/** @type {boolean} */ skip) => project.post(`/proposals/${id}/rollback`, { skip_conflicts: skip });
  try {
    await undo(false);
  } catch (error) {
    if (!(error instanceof ApiError && error.details.conflicts)) throw error;
    const body = h("p", "Some of these passages have been changed since. They will stay as they are now.");
    await ask({ title: "Undo the rest?", body, confirm: "Undo the rest", submit: () => undo(true) });
  }
}

/** @param {Project} project @param {string} id @param {AbortSignal} signal */
export function review(project, id, signal) {
  const element = h("div.stack");
  /** @type {Set<string>} */
  const declined = new Set();
  let limit = editsAtOnce;

  const draw = (/** @type {Review} */ proposal) => {
    const deciding = proposal.state === "open" && project.editable;
    const possible = proposal.scenes.flatMap((scene) => scene.edits).filter((edit) => edit.state === "pending");
    const chosen = () => possible.map((edit) => edit.id).filter((id) => !declined.has(id));
    const acceptChosen = async () => {
      await project.flush();
      await project.post(`/proposals/${id}/accept`, { edit_ids: chosen() });
      toast("The edits are in the book.", { label: "Undo", run: () => rollBack(project, id) });
      await refresh();
    };
    const accept = button("", acceptChosen, { class: "primary", "data-key": "decide" });
    const recount = () => {
      const { length } = chosen();
      fill(
        accept,
        length === possible.length
          ? `Accept ${count(length, "edit")}`
          : `Accept ${number(length)} of ${number(possible.length)}`,
      );
      accept.disabled = length === 0;
    };
    recount();
    const toggleAll = () => {
      if (declined.size) declined.clear();
      else for (const edit of possible) declined.add(edit.id);
      fill(element, draw(proposal));
    };
    const toggle = (/** @type {string} */ edit) => {
      if (!declined.delete(edit)) declined.add(edit);
      recount();
    };
    const showMore = () => {
      limit += editsAtOnce;
      fill(element, draw(proposal));
    };

    let room = limit;
    const scenes = proposal.scenes.map((scene) => {
      const edits = scene.edits.slice(0, Math.max(room, 0));
      room -= scene.edits.length;
      const cards = edits.map((edit) =>
        editCard(
          edit,
          deciding && edit.state === "pending" && { checked: !declined.has(edit.id), onchange: () => toggle(edit.id) },
        ),
      );
      return (
        edits.length > 0 &&
        h(
          "section.stack.tight",
          h("h3", h("a", { href: project.link("manuscript", scene.scene_id) }, project.placeOf(scene.scene_id))),
          cards,
        )
      );
    });
    const { kind, name, model } = proposal.origin;
    const origin = { model: `Written by ${model}`, plugin: `From the plugin ${name}`, person: `Suggested by ${name}` }[
      kind
    ];
    return [
      h(
        "div.stack.tight",
        h("h2", proposal.title),
        h(
          "p.muted",
          [origin, moment(proposal.created_at), count(proposal.scenes.length, "scene")].filter(Boolean).join(" · "),
        ),
      ),
      h(
        "div.row.decide",
        deciding
          ? [
              accept,
              button("Reject", () => project.post(`/proposals/${id}/reject`).then(refresh)),
              possible.length > 1 &&
                button(declined.size ? "Tick all" : "Untick all", toggleAll, { class: "quiet", "data-key": "all" }),
            ]
          : badge(label(proposal.state), proposal.state === "accepted" ? "good" : undefined),
        proposal.state === "accepted" &&
          project.editable &&
          button("Undo", () => rollBack(project, id).then(refresh), { "data-key": "decide" }),
      ),
      notices(proposal.notices),
      scenes,
      room < 0 && h("div.row", button(`Show more (${number(-room)} left)`, showMore, { "data-key": "more" })),
    ];
  };
  const refresh = live(element, async () => draw(await project.get(`/proposals/${id}`)));
  project.watch(/^(proposal\.|snapshot\.created)/, refresh, signal);
  return element;
}

/** @param {ProposedEdit} edit @param {Attributes | false} tick The checkbox, if the edit can be chosen. */
function editCard(edit, tick) {
  const remark = {
    conflict: "You have changed this passage since, so it is left out.",
    already_made: "Already in the text.",
    declined: "Left out.",
  }[edit.state];
  return h(
    tick ? "label.edit" : "div.edit",
    tick && h("input", { type: "checkbox", "data-key": edit.id, ...tick }),
    diff(edit.diff),
    edit.reason && h("small", edit.reason),
    remark && h("span", badge(remark, edit.state === "conflict" ? "warning" : undefined)),
  );
}
