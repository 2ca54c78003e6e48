// The menu of a line of the outline.

import * as arrange from "./arrange.js";

/** @param {Project} project @param {Chapter | OutlineScene} item */
export const renameItem = (project, item) =>
  "chapter_id" in item ? arrange.renameScene(project, item) : arrange.renameChapter(project, item);

/** @param {Project} project @param {import("./outline.js").Row} row @param {string} current The open scene. @returns {import("../../ui/menu.js").MenuItem[]} */
export const actionsFor = (project, { item }, current) => [
  { label: "Rename…", keys: "F2", run: () => renameItem(project, item) },
  { label: "Move up", keys: "Shift+↑", run: () => arrange.nudge(project, item, -1) },
  { label: "Move down", keys: "Shift+↓", run: () => arrange.nudge(project, item, 1) },
  ...("chapter_id" in item ? sceneActions(project, item) : chapterActions(project, item)),
  { label: "Delete…", danger: true, run: () => arrange.remove(project, item, current) },
];

/** @param {Project} project @param {OutlineScene} scene */
function sceneActions(project, scene) {
  const siblings = project.scenesOf(scene.chapter_id);
  const split = () =>
    project.post(`/chapters/${scene.chapter_id}/split`, { scene_id: scene.id, title: scene.title || "New chapter" });
  return [
    { label: "Add a scene after", run: () => arrange.addScene(project, { after_id: scene.id }) },
    siblings.at(-1)?.id !== scene.id && {
      label: "Join with the next scene",
      run: () => arrange.joinNext(project, scene.id),
    },
    siblings[0].id !== scene.id && { label: "Start a new chapter here", run: split },
  ];
}

/** @param {Project} project @param {Chapter} chapter */
function chapterActions(project, chapter) {
  const part = project.outline.parts.find(({ id }) => id === chapter.part_id);
  const isLast = project.outline.chapters.at(-1)?.id === chapter.id;
  return [
    { label: "Add a scene", run: () => arrange.addScene(project, { chapter_id: chapter.id }) },
    { label: "Add a chapter after…", run: () => arrange.addChapter(project, chapter) },
    !isLast && { label: "Join with the next chapter", run: () => project.post(`/chapters/${chapter.id}/merge`) },
    !!part && { label: "Rename its part…", run: () => arrange.renamePart(project, part) },
  ];
}
