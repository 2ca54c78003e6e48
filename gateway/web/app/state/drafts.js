// Every draft that this tab holds, of whatever project.

import { api } from "../api/http.js";
import { socket } from "../api/socket.js";
import { Draft } from "./draft.js";
import { orphans } from "./journal.js";

/** @type {Map<string, Draft>} */
const drafts = new Map();

/** Fires "change" when the state of any draft does. */
export const draftNews = new EventTarget();

/** @param {string} [project] */
export const draftsOf = (project) => [...drafts.values()].filter((draft) => !project || draft.project === project);

/** Resolves once the server has all of a project's text, as it must before anything else works on it. @param {string} project */
export const flushDrafts = (project) => Promise.all(draftsOf(project).map((draft) => draft.dirty && draft.flush()));

/** Returns a scene's draft, and lets go of the others that have nothing to send. @param {string} project @param {string} scene @param {AbortSignal} signal */
export async function openDraft(project, scene, signal) {
  await recovered;
  for (const [key, draft] of drafts) if (!draft.dirty) drafts.delete(key);
  const held = drafts.get(`${project}/${scene}`);
  return held ?? hold(new Draft(project, await api.call("GET", `/projects/${project}/scenes/${scene}`, { signal })));
}

/** @param {Draft} draft */
function hold(draft) {
  drafts.set(`${draft.project}/${draft.scene.id}`, draft);
  draft.addEventListener("state", () => draftNews.dispatchEvent(new Event("change")));
  return draft;
}

/** Takes up what vanished tabs left unsent. Of two texts for one scene, the second waits until the first is saved. */
async function recover() {
  for (const entry of await orphans()) {
    const scene = { id: entry.scene, chapter_id: "", title: "", meta: {}, words: 0, ...entry.base };
    const draft = new Draft(entry.project, scene);
    const earlier = drafts.get(`${entry.project}/${entry.scene}`);
    await earlier?.sync();
    if (!earlier?.dirty) hold(draft).resume(entry);
  }
}

const recovered = recover();

const sendAll = () => {
  for (const draft of drafts.values()) if (draft.dirty) draft.sync();
};
socket.addEventListener("change", sendAll);
document.addEventListener("visibilitychange", sendAll);
addEventListener("beforeunload", (event) => {
  if (draftsOf().some((draft) => draft.dirty && draft.onDevice !== "yes")) event.preventDefault();
});
