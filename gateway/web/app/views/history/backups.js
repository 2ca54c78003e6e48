// Backups, and checks of what is stored: of one book, or of the whole installation.

import { outcome } from "../../api/jobs.js";
import { go, linkTo } from "../../state/route.js";
import { badge, button, table } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { count, moment, size } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { live } from "../../ui/states.js";

/** @param {import("../../api/http.js").Api} owner A project, or the installation. */
export function backups(owner) {
  const element = h("div.stack.loose");
  const run =
    (/** @type {string} */ path, body = {}) =>
    async () => {
      await outcome(await owner.post(path, body));
      await refresh();
    };
  const restore = (/** @type {Backup} */ backup) => {
    const submit = async () =>
      go(linkTo((await outcome(await owner.post(`/backups/${backup.id}/restore`))).projects[0].id));
    ask({
      title: "Restore this backup?",
      body: h("p", "It becomes a new book in the library. This one stays as it is."),
      confirm: "Restore",
      submit,
    });
  };
  const row = (/** @type {Backup} */ backup) => [
    [
      moment(backup.created_at),
      " ",
      backup.scheduled && badge("Scheduled"),
      backup.lost > 0 && badge("Incomplete", "error"),
    ],
    size(backup.bytes),
    [
      h("a.button.small", { href: backup.url, download: true }, "Download"),
      !!owner.base && button("Restore…", () => restore(backup), { class: "small" }),
    ],
  ];
  const refresh = live(element, async () => {
    /** @type {[Backup[], {items: Verification[]}]} */
    const [
      kept,
      {
        items: [check],
      },
    ] = await Promise.all([owner.list("/backups"), owner.get("/verifications", { limit: 1 })]);
    const sound = check?.status === "ok";
    return [
      card(
        "Backups",
        "A backup is one ZIP with the text and all of its history. Download one now and then, and keep it somewhere else.",
        kept.length ? table("Backups", ["Made", "Size", ""], kept.map(row)) : h("p", "There is no backup yet."),
        h("div.row", button("Back up now", run("/backups"), { class: "primary", "data-key": "backup" })),
      ),
      card(
        "Integrity",
        "A check reads every stored version and backup, and compares it with its checksum.",
        h(
          "p",
          { role: "status" },
          check
            ? [
                badge(sound ? "Sound" : "Damaged", sound ? "good" : "error"),
                ` ${moment(check.created_at)} · ${count(check.objects, "object")} read`,
              ]
            : "It has not been checked yet.",
        ),
        check &&
          !sound &&
          h(
            "ul.notices",
            check.damage.map(({ message }) => h("li", message)),
          ),
        h(
          "div.row",
          button("Check now", run("/verifications"), { "data-key": "check" }),
          check && !sound && button("Repair from backups", run("/verifications", { repair: true })),
        ),
      ),
    ];
  });
  return element;
}
