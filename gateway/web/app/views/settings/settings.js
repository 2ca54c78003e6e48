// A book's settings.

import { may } from "../../state/project.js";
import { h } from "../../ui/dom.js";
import { sectioned } from "../../ui/layout.js";
import { auditLog } from "../audit.js";
import { automation } from "./automation.js";
import { book } from "./book.js";
import { models } from "./models.js";
import { plugins } from "./plugins.js";
import { rubrics } from "./rubrics.js";

/** @param {BookVisit} visit */
export function view(visit) {
  const { project, me } = visit;
  /** @type {Parameters<typeof sectioned<BookVisit>>[3]} */
  const sections = [
    ["book", "The book", book],
    ["models", "Models and budget", models],
    ["automation", "Automation", automation],
    ["rubrics", "Rubrics", rubrics],
    ["plugins", "Plugins", plugins],
  ];
  if (may(me, "owner")) sections.push(["log", "Audit log", () => auditLog(project, "/audit")]);
  const element = sectioned(visit, "Settings", project.link("settings"), sections);
  if (may(me, "admin")) element.querySelector("nav")?.append(h("a", { href: "#/service" }, "Administration…"));
  return element;
}
