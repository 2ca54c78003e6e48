// Proposing a replacement all through the book. Each way resolves with the proposal's id, if there is one.

import { outcome } from "../../api/jobs.js";
import { shorten } from "../../ui/format.js";

/** @param {Project} project @param {string} find @param {string} replace @returns {Promise<string | undefined>} */
export async function replaceWords(project, find, replace) {
  const job = await project.post("/rewrites", { style: "replace", find, replace, ignore_case: true });
  return (await outcome(job)).proposal_id;
}

/** Replaces exactly what the search finds. @param {Project} project @param {string} find @param {string} replace @returns {Promise<string | undefined>} */
export async function replaceAnywhere(project, find, replace) {
  /** @type {Hit[]} */
  const hits = await project.list("/search", { q: find, limit: 10_000 });
  const edited = hits
    .map((hit) => ({ ...hit, after: inCaseOf(hit.quote, replace) }))
    .filter(({ quote, after }) => quote !== after);
  if (!edited.length) return;
  const scenes = [...Map.groupBy(edited, (hit) => hit.scene_id)].map(([id, ofScene]) => ({
    scene_id: id,
    scene_version: ofScene[0].scene_version,
    edits: ofScene.map(({ range, after }) => ({ range, after })),
  }));
  return (
    await project.post("/proposals", { title: `Replace “${shorten(find, 60)}” with “${shorten(replace, 60)}”`, scenes })
  ).id;
}

/** A replacement that is all in lower case takes the capitals of what it replaces. @param {string} old @param {string} fresh */
function inCaseOf(old, fresh) {
  if (/\p{Lu}/u.test(fresh) || old.toLowerCase() === fresh) return fresh;
  if (/\p{Lu}{2}/u.test(old) && !/\p{Ll}/u.test(old)) return fresh.toUpperCase();
  return /^\p{Lu}/u.test(old) ? fresh.replace(/^./u, (first) => first.toUpperCase()) : fresh;
}
