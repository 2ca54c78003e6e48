// What differs between two versions, and restoring one.

import { outcome } from "../../api/jobs.js";
import { go } from "../../state/route.js";
import { badge, button, choice, select } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { diff, wordBalance } from "../../ui/diff.js";
import { fill, h } from "../../ui/dom.js";
import { count, label, moment, shorten } from "../../ui/format.js";
import { empty, live } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { titleOf } from "./timeline.js";

const context = 160;
const scenesOpen = 5;

/**
 * @param {Project} project @param {string} id @param {string} since The first snapshot of the sitting that id ends.
 * @param {Snapshot[]} known Newest first. @param {string} scene The one scene of interest, if any.
 */
export function comparison(project, id, since, known, scene) {
  const element = h("div.stack");
  live(element, async () => {
    /** @type {Snapshot} */
    const snapshot = await project.get(`/snapshots/${id}`);
    if (snapshot.pruned)
      return empty(
        "This version is no longer kept",
        "Old saves are thinned out over time. A version with a name never is.",
      );
    const previous =
      known.slice(known.findIndex((other) => other.id === since) + 1).find((other) => !other.pruned)?.id ?? "";
    const others = known
      .filter((other) => other.id !== id && !other.pruned)
      .map((other) => [other.id, `${titleOf(other)}, ${moment(other.created_at)}`]);
    const against = select([["", "The version before"], ["current", "The book as it is now"], ...others], "", {
      onchange: () => compare(),
    });
    const changes = h("div.stack");
    const compare = live(changes, async () => {
      const other = against.value || previous;
      const side = other === "current" || other > id ? "to" : "from";
      return differences(
        project,
        await project.get(`/snapshots/${id}/diff`, { [side]: other, scene_id: scene, context }),
      );
    });
    const undoable = previous && snapshot.reason !== "import" && snapshot.summary.scenes?.length;
    const touched = known
      .filter((other) => other.id >= since && other.id <= id)
      .flatMap(({ summary }) => summary.scenes ?? []);
    const undo = () =>
      previewRestore(
        project,
        previous,
        "Go back to before this change?",
        scene ? [scene] : touched.map(({ id }) => id),
      );
    return [
      h(
        "div.stack.tight",
        h("h2", titleOf(snapshot)),
        h("p.muted", `${moment(snapshot.created_at)} · ${snapshot.author} · ${count(snapshot.words, "word")}`),
      ),
      project.editable &&
        h(
          "div.row",
          !!undoable && button("Undo this change…", undo),
          button("Restore this version…", () =>
            previewRestore(project, id, "Restore this version?", scene ? [scene] : undefined),
          ),
        ),
      h("label.compare", h("span.muted", "Compared with"), against),
      changes,
    ];
  });
  return element;
}

/** @param {Project} project @param {Comparison} compared @param {(id: string) => Attributes} [tick] Makes each scene a choice. */
function differences(project, { scenes, changes }, tick) {
  if (!scenes.length && !changes.length) return h("p.muted", "The two are the same.");
  const sections = scenes.map((scene, i) => {
    const name = project.scene(scene.id)
      ? project.placeOf(scene.id)
      : scene.title || "A scene that is not in the book now";
    const open = i < scenesOpen && (scene.change === "changed" || scenes.length <= scenesOpen);
    const text = h("div", open && diff(scene.segments));
    const summary = h(
      "summary",
      tick ? "The changes" : h("strong", name),
      " ",
      scene.change !== "changed" && badge(label(scene.change)),
      " ",
      wordBalance(scene),
    );
    return h(
      "div.changed.stack.tight",
      tick && choice(h("strong", name), tick(scene.id)),
      h("details", { open, ontoggle: () => fill(text, diff(scene.segments)) }, summary, text),
    );
  });
  const shown = (/** @type {unknown} */ value) =>
    value === undefined || value === ""
      ? "nothing"
      : `“${shorten(typeof value === "string" ? value : JSON.stringify(value), 80)}”`;
  const lines = changes.map(({ subject, id, change, field, before, after }) => {
    const name =
      (subject === "chapter" && project.chapter(id)?.title) || (subject === "scene" && id && project.placeOf(id));
    const what = `${name || label(subject)}${field ? `, ${label(field).toLowerCase()}` : ""}`;
    if (change === "changed" && field) return h("li", `${what}: ${shown(before)} became ${shown(after)}`);
    return h("li", `${what}: ${change}${!name && (after ?? before) ? ` ${shown(after ?? before)}` : ""}`);
  });
  return [
    lines.length > 0 &&
      h(
        "details.changed",
        { open: lines.length < 8 },
        h("summary", count(lines.length, "change"), " beside the text"),
        h("ul", lines),
      ),
    sections,
  ];
}

/**
 * Shows what a restore would change, and makes it if the book has not moved on meanwhile.
 * @param {Project} project @param {string} id @param {string} title @param {string[]} [only] The scenes to tick at first; by default, the whole book.
 */
async function previewRestore(project, id, title, only) {
  await project.flush();
  /** @type {Comparison} */
  const compared = await project.get("/snapshots/current/diff", { to: id, context });
  const all = compared.scenes.map((scene) => scene.id);
  const chosen = new Set(all.filter((scene) => !only || only.includes(scene)));
  const tick = (/** @type {string} */ scene) => ({
    checked: chosen.has(scene),
    onchange: () => chosen.delete(scene) || chosen.add(scene),
  });
  const submit = async () => {
    const whole = !only && chosen.size === all.length;
    if (!whole && !chosen.size) throw new Error("tick at least one scene");
    const body = { base_snapshot_id: compared.from_id, scene_ids: whole ? undefined : [...chosen] };
    const made = await outcome(await project.post(`/snapshots/${id}/restore`, body));
    toast("Restored. The version that you left is in History too.");
    go(project.link("history", made.id));
  };
  const preview = only
    ? { ...compared, changes: [], scenes: compared.scenes.filter((scene) => chosen.has(scene.id)) }
    : compared;
  const advice = h(
    "p.muted",
    "This is how the book would change. Nothing is lost: the present version stays in History.",
  );
  ask({ title, wide: true, body: [advice, differences(project, preview, tick)], confirm: "Restore", submit });
}
