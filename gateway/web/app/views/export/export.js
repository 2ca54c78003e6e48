// Making finished books.

import { outcome } from "../../api/jobs.js";
import { button, choice, field, segments, select } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { moment, size } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { card, sheet } from "../../ui/layout.js";
import { jobProgress } from "../../ui/progress.js";
import { empty, live, notices } from "../../ui/states.js";
import { explain, wasStopped } from "../../ui/toast.js";

const formats = [
  ["epub", "EPUB", "For e-readers and bookshops"],
  ["pdf", "PDF", "Typeset for the screen or for print"],
  ["docx", "Word", "For agents and editors"],
  ["md", "Markdown", "The whole book as plain text"],
  ["chapters", "Chapters", "A Markdown file for each"],
  ["json", "JSON", "For other programs"],
  ["zip", "Bundle", "One ZIP, which Galley can import again"],
];

const templates = [
  ["screen", "For the screen"],
  ["print-5x8", "Paperback, 5 × 8 in"],
  ["print-5.25x8", "Paperback, 5.25 × 8 in"],
  ["print-5.5x8.5", "Paperback, 5.5 × 8.5 in"],
  ["print-6x9", "Paperback, 6 × 9 in"],
  ["print-a5", "Paperback, A5"],
  ["submission", "Submission manuscript, US Letter"],
  ["submission-a4", "Submission manuscript, A4"],
];

/** @param {BookVisit} visit */
export function view({ project, signal }) {
  const progress = h("div.stack");
  const made = h("div.stack");
  const refresh = live(made, async () => {
    /** @type {Job[]} */
    const jobs = (await project.get("/jobs", { limit: 100 })).items;
    const exports = jobs.filter((job) => job.kind === "export" && job.result).slice(0, 5);
    if (!exports.length && !project.editable)
      return empty("Nothing has been exported", "An editor or an owner of this book can export it.");
    return (
      exports.length > 0 &&
      card(
        "Your files",
        null,
        h(
          "ul.entries",
          exports.map((job, i) => files(job, i === 0)),
        ),
      )
    );
  });
  project.on(/^job\.succeeded/, (job) => job.kind === "export" && refresh(), signal);

  const chapters = h(
    "div.checklist",
    { hidden: true },
    project.outline.chapters.map((chapter) => {
      const first = project.scenesOf(chapter.id)[0];
      return (
        first && choice(project.placeOf(first.id).replace(/ · Scene 1$/, ""), { name: "chapters", value: chapter.id })
      );
    }),
  );
  const form = h(
    "form.card.stack.loose",
    { onsubmit: (event) => event.preventDefault() },
    h(
      "fieldset",
      h("legend", "Formats"),
      h(
        "div.formats",
        formats.map(([value, name, use]) => choice(name, { name: "targets", value, checked: value === "epub" }, use)),
      ),
    ),
    h(
      "div.halves",
      field("Design of the PDF", select(templates, "screen", { name: "template" }), [
        "The title page and the cover come from ",
        h("a", { href: project.link("settings") }, "the book’s details"),
        ".",
      ]),
      h(
        "fieldset",
        h("legend", "Findings"),
        choice("As comments and tracked changes in the Word file", { name: "review" }),
        choice("As an appendix", { name: "appendix" }),
      ),
    ),
    h(
      "div.stack",
      h(
        "div.row",
        segments(
          "Chapters",
          [
            ["all", "The whole book"],
            ["some", "Chosen chapters"],
          ],
          "all",
          (which) => chapters.toggleAttribute("hidden", which === "all"),
        ),
      ),
      chapters,
    ),
    h(
      "div.row",
      button("Export", () => run(), { class: "primary" }),
    ),
    progress,
  );
  const run = async () => {
    const data = new FormData(form);
    const task = {
      targets: data.getAll("targets"),
      template: data.get("template"),
      review: data.has("review"),
      appendix: data.has("appendix"),
    };
    const chosen = chapters.hidden ? undefined : data.getAll("chapters");
    try {
      if (!task.targets.length) throw new Error("choose at least one format");
      if (chosen?.length === 0) throw new Error("choose at least one chapter");
      await project.flush();
      const job = await project.post("/exports", { ...task, chapters: chosen });
      fill(progress, jobProgress(project, job, "Setting the book…", signal));
      await outcome(job);
      await refresh();
      fill(progress);
      made.querySelector("a")?.focus();
    } catch (error) {
      fill(progress, !wasStopped(error) && h("p.problem", { role: "alert" }, explain(error)));
    }
  };
  return sheet("Export", null, project.editable && form, made);
}

/** @param {Job} job @param {boolean} newest */
function files(job, newest) {
  const result = /** @type {Exported} */ (job.result);
  const link = (/** @type {Exported["artifacts"][0]} */ { name, bytes, url }) =>
    h(
      "a.button",
      {
        href: url,
        download: name,
        "data-key": job.id + name,
        class: newest && name !== "checksums.txt" ? "primary" : "quiet",
      },
      icon("download"),
      `${name} · ${size(bytes)}`,
    );
  return h(
    "li.stack.tight",
    h("small", moment(job.created_at)),
    h("div.row", result.artifacts.map(link)),
    newest && notices(result.notices),
  );
}
