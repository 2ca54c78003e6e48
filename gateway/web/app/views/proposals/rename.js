// Giving a character another name, all through the book.

import { outcome } from "../../api/jobs.js";
import { go } from "../../state/route.js";
import { field, input } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";

/** @param {Project} project @param {string} [name] */
export function renameCharacter(project, name) {
  const [from, to] = [input(name, { required: true }), input("", { required: true })];
  const submit = async () => {
    await project.flush();
    const { proposal_id: id } = await outcome(
      await project.post("/rewrites", { style: "rename", find: from.value, replace: to.value }),
    );
    if (!id) throw new Error("that name is not in the book");
    go(project.link("proposals", id));
  };
  const body = [field("The name now", from), field("The new name", to, "You will see each change before it is made.")];
  return ask({ title: "Rename a character", body, confirm: "Review the changes", submit });
}
