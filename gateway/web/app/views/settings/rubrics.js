// What a critique looks for.

import { api } from "../../api/http.js";
import { may } from "../../state/project.js";
import { badge, button, choice, field, input, select, textarea } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { count, label } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { live } from "../../ui/states.js";
import { save } from "./controls.js";

/** @param {Rubric} rubric @param {Rule} rule */
const runs = ({ only, rules }, { id }) => (!only?.length || only.includes(id)) && !rules?.[id]?.off;

/** @param {BookVisit} visit */
export function rubrics({ project, me }) {
  const element = h("div.stack");
  const refresh = live(element, async () => {
    /** @type {[Rubric[], Rule[]]} */
    const [all, rules] = await Promise.all([project.list("/rubrics"), api.list("/rules")]);
    const line = (/** @type {Rubric} */ rubric) => {
      const used = rubric.id === project.settings.rubric;
      const about = [
        count(rules.filter((rule) => runs(rubric, rule)).length, "rule"),
        rubric.questions?.length && `${count(rubric.questions.length, "question")} for a model`,
      ];
      const remove = () =>
        void ask({
          title: `Delete “${rubric.title}”?`,
          confirm: "Delete",
          danger: true,
          submit: () => project.delete(`/rubrics/${rubric.id}`).then(refresh),
        });
      return h(
        "li.row.between",
        h(
          "div",
          h("h3", rubric.title || label(rubric.id), " ", used && badge("In use", "good")),
          h("small", about.filter(Boolean).join(" · ")),
        ),
        h(
          "div.row.tight",
          !used &&
            may(me, "owner") &&
            button("Use", () => save(project, "rubric", rubric.id).then(refresh), { class: "small" }),
          project.editable &&
            button(rubric.built_in ? "Copy…" : "Edit…", () => void edit(project, rubric, rules).then(refresh), {
              class: "small",
              "data-key": rubric.id,
            }),
          project.editable && !rubric.built_in && !used && button("Delete…", remove, { class: "small" }),
        ),
      );
    };
    return card(
      "Rubrics",
      "A rubric chooses what a critique looks for. Copy one to make your own.",
      h("ul.entries", all.map(line)),
    );
  });
  return element;
}

/** @param {Project} project @param {Rubric} rubric @param {Rule[]} catalog */
function edit(project, rubric, catalog) {
  const title = input(rubric.built_in ? "House style" : rubric.title, { required: true });
  const mildest = select(
    [
      ["hint", "Errors, warnings and hints"],
      ["warning", "Errors and warnings"],
      ["error", "Only errors"],
    ],
    rubric.min_severity,
  );
  const phrases = textarea(
    rubric.phrases?.map(({ avoid, prefer }) => (prefer ? `${avoid} = ${prefer}` : avoid)).join("\n"),
    { placeholder: "gray = grey" },
  );
  const questions = textarea(rubric.questions?.map(({ text }) => text).join("\n"));
  const boxes = catalog.map((rule) => choice(label(rule.id), { checked: runs(rubric, rule) }, rule.summary));
  const lines = (/** @type {HTMLTextAreaElement} */ { value }) =>
    value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const fresh = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  const submit = () =>
    project.put(`/rubrics/${rubric.built_in ? `own-${fresh()}` : rubric.id}`, {
      title: title.value,
      min_severity: mildest.value,
      rules: Object.fromEntries(
        catalog.map(({ id }, i) => [id, { ...rubric.rules?.[id], off: !boxes[i].matches(":has(:checked)") }]),
      ),
      phrases: lines(phrases).map((line) => {
        const [avoid, prefer] = line.split("=").map((part) => part.trim());
        return { ...rubric.phrases?.find((known) => known.avoid === avoid), avoid, prefer };
      }),
      questions: lines(questions).map(
        (text) =>
          rubric.questions?.find((known) => known.text === text) ?? {
            id: `question-${fresh()}`,
            category: "prose",
            text,
          },
      ),
    });
  const body = [
    h("div.halves", field("Name", title), field("Show", mildest)),
    h("fieldset", h("legend", "Rules"), h("div.checklist", boxes)),
    field("Wordings to avoid", phrases, "One to a line, with = before what to write instead."),
    field("Questions for a model", questions, "One to a line."),
  ];
  return ask({
    title: rubric.built_in ? "A rubric of your own" : "Edit the rubric",
    wide: true,
    body,
    confirm: "Save",
    submit,
  });
}
