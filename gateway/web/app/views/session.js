// What the page says when it has no session, no connection, or text that it cannot send.

import { socket } from "../api/socket.js";
import { draftNews, draftsOf } from "../state/drafts.js";
import { currentRoute, linkTo } from "../state/route.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { saveText } from "../ui/files.js";

export function signedOut() {
  const expired = new URLSearchParams(location.search).get("sign_in") === "expired";
  return h(
    "div.welcome",
    h("img", { src: "/app/icon.svg", alt: "", width: 56, height: 56 }),
    h("h1", expired ? "That link has been used" : "Welcome to Galley"),
    h(
      "p",
      expired ? "A sign-in link works once, within ten minutes." : "You sign in with a link, so there is no password.",
    ),
    h("p", "Ask whoever runs Galley for a new one. If that is you, this command prints it:"),
    h("p", h("code", "galley sign-in")),
  );
}

/** A strip that is empty while all is well. */
export const warnings = () =>
  h("aside.warnings", { "aria-label": "Warnings", "aria-live": "polite" }, connection(), stranded());

function connection() {
  const line = h("div");
  let ended = false;
  const draw = () => {
    const text = ended
      ? "You have been signed out. Open a new sign-in link; what you have typed is kept on this device until then."
      : "Galley cannot be reached. Keep writing: your words are kept on this device, and sent when it is back.";
    fill(line, (ended || !socket.online) && h("p", text));
  };
  addEventListener("signedout", () => {
    if (ended) return;
    ended = true;
    draw();
  });
  socket.addEventListener("change", () => {
    ended &&= !socket.online;
    setTimeout(draw, socket.online ? 0 : 1500);
  });
  return line;
}

/** Points to text that needs the author's help, in a scene that is not on the screen. */
function stranded() {
  const line = h("div");
  /** @type {import("../state/draft.js").Draft | undefined} */
  let shown;
  const draw = () => {
    const { book, view, item, query } = currentRoute();
    const open = view === "manuscript" && !query.has("read") && `${book}/${item}`;
    const draft = draftsOf().find(
      (draft) => (draft.conflict || draft.refused) && `${draft.project}/${draft.scene.id}` !== open,
    );
    if (draft === shown) return;
    shown = draft;
    if (!draft) return fill(line);
    const takeAway = () => {
      saveText("scene.md", draft.text);
      draft.discard();
    };
    const link = h("a", { href: linkTo(draft.project, "manuscript", draft.scene.id) }, "Open the scene");
    const text = draft.conflict
      ? "A scene has two versions, and waits for your choice. "
      : "Some text could not be saved, and is kept on this device. ";
    fill(
      line,
      h("p", text, link, " ", draft.refused && button("Download it and let it go", takeAway, { class: "small" })),
    );
  };
  draftNews.addEventListener("change", draw);
  addEventListener("hashchange", () => setTimeout(draw));
  return line;
}
