// What the page says when it has no session, or no connection.

import { socket } from "../api/socket.js";
import { fill, h } from "../ui/dom.js";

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
export function warnings() {
  const strip = h("aside.warnings", { "aria-label": "Connection", "aria-live": "polite" });
  let ended = false;
  const draw = () => {
    const text = ended
      ? "You have been signed out. Open a new sign-in link; what you have typed is kept on this device until then."
      : "Galley cannot be reached. Keep writing: your words are kept on this device, and sent when it is back.";
    fill(strip, (ended || !socket.online) && h("p", text));
  };
  addEventListener("signedout", () => {
    ended = true;
    draw();
  });
  socket.addEventListener("change", () => {
    ended &&= !socket.online;
    setTimeout(draw, socket.online ? 0 : 1500);
  });
  return strip;
}
