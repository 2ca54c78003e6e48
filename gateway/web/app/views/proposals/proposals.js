// Changes that wait for the author's word, and those already settled.

import { outcome } from "../../api/jobs.js";
import { go } from "../../state/route.js";
import { button } from "../../ui/controls.js";
import { wordBalance } from "../../ui/diff.js";
import { fill, h } from "../../ui/dom.js";
import { count, label, moment } from "../../ui/format.js";
import { menu } from "../../ui/menu.js";
import { empty, live } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { streaming } from "./instruct.js";
import { renameCharacter } from "./rename.js";
import { review } from "./review.js";

const settledShown = 100;

/** @param {BookVisit} visit */
export function view(visit) {
  const { project, signal } = visit;
  let { route } = visit;
  const list = h("nav.scroller.picks", { "aria-label": "Proposals" });
  const detail = h("div.scroller.detail");
  let shown = { id: "none yet", leave: new AbortController() };
  signal.addEventListener("abort", () => shown.leave.abort());

  const show = (/** @type {string} */ id) => {
    if (id === shown.id) return;
    shown.leave.abort();
    shown = { id, leave: new AbortController() };
    if (id.startsWith("jb_")) fill(detail, streaming(project, id, shown.leave.signal));
    else if (id) fill(detail, review(project, id, shown.leave.signal));
    else
      fill(
        detail,
        empty(
          "Nothing is waiting",
          "Fixes, replacements and rewrites come here first. Your text changes only when you accept them.",
        ),
      );
  };
  const refresh = live(list, async () => {
    /** @type {[Proposal[], {items: Proposal[]}]} */
    const [open, recent] = await Promise.all([
      project.list("/proposals", { state: "open" }),
      project.get("/proposals", { limit: settledShown }),
    ]);
    const settled = recent.items.filter(({ state }) => state !== "open");
    show(route.item || (shown.id.startsWith("pr_") ? shown.id : (open[0]?.id ?? "")));
    const pick = (/** @type {Proposal} */ proposal) =>
      h(
        "a",
        {
          href: project.link("proposals", proposal.id),
          "aria-current": proposal.id === shown.id && "true",
          "data-key": proposal.id,
        },
        h("span.row.between", h("strong", proposal.title), wordBalance(proposal.proposed)),
        h(
          "small",
          `${proposal.state === "open" ? count(proposal.proposed.edits, "edit") : label(proposal.state)} · ${moment(proposal.created_at)}`,
        ),
      );
    return [
      open.length > 0 && h("h2.overline", "Waiting for you"),
      open.map(pick),
      settled.length > 0 && h("h2.overline", "Settled"),
      settled.map(pick),
    ];
  });
  project.watch(/^proposal\./, refresh, signal);
  visit.follow((next) => {
    route = next;
    refresh();
  });

  const propose = (/** @type {Open} */ task) => async () => {
    await project.flush();
    const { proposal_id: id } = await outcome(await project.post("/rewrites", task));
    if (id) go(project.link("proposals", id));
    else toast("There is nothing to change.");
  };
  const offers = [
    { label: "Fix every error that has a fix", run: propose({ fix: true, severity: "error" }) },
    { label: "Fix errors and warnings", run: propose({ fix: true, severity: "warning" }) },
    { label: "Curl quotation marks", run: propose({ style: "smart-quotes" }) },
    { label: "Tidy spaces", run: propose({ style: "whitespace" }) },
    { label: "Rename a character…", run: () => renameCharacter(project) },
  ];
  const add =
    project.editable && button("Propose…", (event) => menu(event, offers), { class: "small", "aria-haspopup": "menu" });
  return h("div.split", h("div.pane", h("div.pane-head", h("h1", "Proposals"), add), list), detail);
}
