// Importing a file as a new book, and showing what was found in it.

import { api } from "../../api/http.js";
import { outcome } from "../../api/jobs.js";
import { linkTo } from "../../state/route.js";
import { fill, h } from "../../ui/dom.js";
import { count, number } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { notices } from "../../ui/states.js";
import { explain } from "../../ui/toast.js";

export const manuscriptTypes = ".docx,.md,.markdown,.txt,.epub,.html,.htm,.zip,.json";

/** @param {string} project @param {File} file */
export const importInto = async (project, file) =>
  outcome(await api.call("POST", `/projects/${project}/imports`, { body: file, query: { filename: file.name } }));

/** A file can be dropped anywhere on the view. @param {Visit} visit @param {() => unknown} onimported */
export function importer({ signal }, onimported) {
  const reports = h("div.stack", { "aria-live": "polite" });
  /** The project of a failed import, which the next one takes over. */
  let spare = "";
  const take = async (/** @type {Iterable<File>} */ files) => {
    for (const file of [...files]) {
      const report = h(
        "section.card.stack",
        h("h2", `Reading ${file.name}…`),
        h("progress", { "aria-label": "Importing" }),
      );
      reports.prepend(report);
      let id = spare;
      spare = "";
      try {
        if (id) await api.post(`/projects/${id}/undelete`);
        id ||= (await api.post("/projects", {})).id;
        const imported = await importInto(id, file);
        if (!imported.title) await api.patch(`/projects/${id}`, { title: file.name.replace(/\.\w+$/, "") });
        fill(report, found(id, imported.title || file.name, imported, await api.get(`/projects/${id}/outline`)));
        report.querySelector("a")?.focus();
      } catch (error) {
        fill(report, h("h2", `${file.name} was not imported`), h("p.problem", explain(error)));
        const untouched = id && (await api.get(`/projects/${id}`).catch(() => ({}))).words === 0;
        if (untouched)
          spare = await api.delete(`/projects/${id}`).then(
            () => id,
            () => "",
          );
      }
      onimported();
    }
  };
  const onchange = () => {
    take(picker.files ?? []);
    picker.value = "";
  };
  const picker = h("input.unseen", { type: "file", multiple: true, accept: manuscriptTypes, onchange });
  const zone = h(
    "label.dropzone",
    picker,
    icon("upload"),
    h("strong", "Drop a manuscript here, or choose a file"),
    h("small", "Word, Markdown, plain text, EPUB, HTML, or a ZIP of chapters"),
  );
  const drag = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("ready", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, drag, { signal });
  return [zone, reports];
}

/** @param {string} id @param {string} title @param {Open} imported @param {Outline} outline */
function found(id, title, imported, outline) {
  const scenes = Map.groupBy(outline.scenes, (scene) => scene.chapter_id);
  const chapters = outline.chapters.map((chapter) => {
    const words = (scenes.get(chapter.id) ?? []).reduce((sum, scene) => sum + scene.words, 0);
    return h("li", h("span", chapter.title || "Untitled chapter"), h("span.muted", number(words)));
  });
  const summary = `${count(imported.words, "word")} in ${count(imported.chapters, "chapter")} and ${count(imported.scenes, "scene")}.`;
  return [
    h(
      "div.row.between",
      h("div", h("h2", title), h("p.muted", summary)),
      h("a.button.primary", { href: linkTo(id) }, "Open the book"),
    ),
    notices(imported.notices),
    h("ol.contents", { tabindex: 0, "aria-label": "The chapters that were found" }, chapters),
  ];
}
