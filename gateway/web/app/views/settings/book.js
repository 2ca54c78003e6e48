// The book's details and cover, and the two ways to end its text: replacing it and deleting it.

import { api, prefix } from "../../api/http.js";
import { may } from "../../state/project.js";
import { go } from "../../state/route.js";
import { button, field, input, textarea } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { chooseFile } from "../../ui/files.js";
import { count } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { live, notices } from "../../ui/states.js";
import { complain, toast } from "../../ui/toast.js";
import { importInto, manuscriptTypes } from "../library/importer.js";

/** @param {BookVisit} visit */
export function book({ project, me }) {
  const details = h("div.stack.loose");
  const refresh = live(details, async () => {
    const metadata = await project.get("/metadata");
    return [detailsCard(project, metadata), coverCard(project, metadata.cover, () => refresh())];
  });
  const remove = () =>
    void ask({
      title: `Delete “${project.settings.title}”?`,
      body: h("p", "For a while, you can bring it back from the foot of the library."),
      confirm: "Delete",
      danger: true,
      submit: () => api.delete(project.base).then(() => go("#/")),
    });
  const actions = [
    button("Import a newer draft…", () => reimport(project)),
    may(me, "owner") && button("Delete this book…", remove, { class: "danger" }),
  ];
  return [
    details,
    project.editable &&
      card("The manuscript", "An import replaces the text. The present text stays in History.", h("div.row", actions)),
  ];
}

/** @param {Project} project @param {Open} metadata */
function detailsCard(project, metadata) {
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target: { name, value } }) => {
    try {
      await project.patch("/metadata", { [name]: value });
      if (name === "title" && may(project.me, "owner")) await project.patch("", { title: null });
      toast("Saved.");
    } catch (error) {
      complain(error);
    }
  };
  /** @param {string} name @param {string} label @param {string} [hint] */
  const line = (name, label, hint) =>
    field(label, input(metadata[name] ?? (name === "title" ? project.settings.title : ""), { name }), hint);
  return card(
    "The book",
    "For the title page, and for bookshops.",
    h(
      "fieldset.stack",
      { disabled: !project.editable, onchange, "aria-label": "Details" },
      h("div.columns", line("title", "Title"), line("subtitle", "Subtitle"), line("author", "Author")),
      h(
        "div.columns",
        line("language", "Language", "Such as en-GB, en-US or fr."),
        line("publisher", "Publisher"),
        line("identifier", "ISBN"),
      ),
      line("rights", "Copyright line"),
      field("Description", textarea(metadata.description, { name: "description" })),
      field("Contact details", textarea(metadata.contact, { name: "contact" }), "For the first page of a submission."),
    ),
  );
}

/** @param {Project} project @param {string | undefined} cover Changes with the picture. @param {() => unknown} onchanged */
function coverCard(project, cover, onchanged) {
  const choose = async () => {
    const file = await chooseFile("image/jpeg,image/png");
    if (file) await project.put("/cover", file).then(onchanged);
  };
  return card(
    "Cover",
    "A JPEG or PNG, for the EPUB.",
    h(
      "div.row",
      cover && h("img.cover-image", { src: `${prefix}${project.base}/cover?v=${cover}`, alt: "The cover" }),
      project.editable && [
        button("Choose a picture…", choose, { "data-key": "cover" }),
        cover && button("Remove", () => project.delete("/cover").then(onchanged)),
      ],
    ),
  );
}

/** @param {Project} project */
async function reimport(project) {
  const file = await chooseFile(manuscriptTypes);
  if (!file) return;
  const submit = async () => {
    await project.flush();
    const imported = await importInto(project.id, file);
    const body = [
      h("p", `${count(imported.words, "word")} in ${count(imported.chapters, "chapter")}.`),
      notices(imported.notices),
    ];
    ask({
      title: "Imported",
      body,
      confirm: "See what changed",
      submit: () => go(project.link("history", imported.snapshot_id)),
    });
  };
  await ask({
    title: `Replace the text with ${file.name}?`,
    body: h("p", "You can go back to the present text from History."),
    confirm: "Import",
    submit,
  });
}
