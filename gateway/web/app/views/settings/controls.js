// Controls that save a project's setting as soon as they change.

import { may } from "../../state/project.js";
import { choice, field, input } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { complain, toast } from "../../ui/toast.js";

/** A setting's value, by a path such as "budget.hard_usd". @param {Project} project @param {string} path @returns {any} */
const read = (project, path) =>
  path.split(".").reduce((value, key) => value?.[key], /** @type {Open} */ (project.settings));

/** @param {Project} project @param {string} path @param {unknown} value @returns {Promise<boolean>} Whether it was saved. */
export async function save(project, path, value) {
  try {
    project.settings = await project.patch(
      "",
      path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value),
    );
    toast("Saved.");
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {Project} project @param {string} path @param {string} label @param {string} [hint] */
export function toggle(project, path, label, hint) {
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target }) => {
    if (!(await save(project, path, target.checked))) target.checked = read(project, path);
  };
  return choice(label, { checked: read(project, path), disabled: !may(project.me, "owner"), onchange }, hint);
}

/** An empty field goes back to the default. @param {Project} project @param {string} path @param {string} label @param {string} [hint] */
export function amount(project, path, label, hint) {
  const onchange = async () => {
    if (control.reportValidity()) await save(project, path, control.value === "" ? null : control.valueAsNumber);
    control.value = read(project, path);
  };
  const control = input(read(project, path), {
    type: "number",
    min: 0,
    step: "any",
    disabled: !may(project.me, "owner"),
    onchange,
  });
  return field(label, control, hint);
}

/** @param {Project} project @param {string} path @param {string} legend @param {string[][]} options Value, label and hint. @param {(value: string) => Promise<boolean> | boolean} [consent] */
export function oneOf(project, path, legend, options, consent = () => true) {
  const onchange = async (/** @type {{target: HTMLInputElement}} */ { target }) => {
    if (await consent(target.value)) await save(project, path, target.value);
    for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === read(project, path);
  };
  const radios = options.map(([value, label, hint]) =>
    choice(label, { type: "radio", name: path, value, checked: value === read(project, path) }, hint),
  );
  const group = h(
    "fieldset",
    { disabled: !may(project.me, "owner"), onchange },
    h("legend.unseen", legend),
    h("div.stack", radios),
  );
  return group;
}
