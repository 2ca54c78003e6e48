// An audit log, newest first.

import { button, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { label, moment, shorten } from "../ui/format.js";
import { card } from "../ui/layout.js";
import { live } from "../ui/states.js";

/** @param {import("../api/http.js").Api} owner @param {string} path */
export const auditLog = (owner, path) =>
  card("Audit log", "Who did what. It never holds the text of a book.", auditTable(owner, path));

/** @param {import("../api/http.js").Api} owner @param {string} path */
export function auditTable(owner, path) {
  const element = h("div.stack");
  let limit = 100;
  const row = (/** @type {AuditEntry} */ { at, action, actor, details = {} }) => [
    moment(at),
    label(action.replaceAll(".", " ")),
    actor,
    h(
      "small",
      shorten(
        Object.entries(details)
          .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
          .join(", "),
        200,
      ),
    ),
  ];
  const showMore = () => {
    limit = Math.min(limit * 3, 10_000);
    return refresh();
  };
  const refresh = live(element, async () => {
    const { items, next } = await owner.get(path, { limit });
    if (!items.length) return h("p.muted", "Nothing has been recorded yet.");
    return [
      table("Audit log", ["When", "What", "Who", "Details"], items.map(row)),
      next && h("div.row", button("Show more", showMore, { "data-key": "more" })),
    ];
  });
  return element;
}
