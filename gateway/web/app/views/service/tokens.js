// Who may use this installation.

import { api, prefix } from "../../api/http.js";
import { button, choice, field, input, select, table } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { day, label } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { live } from "../../ui/states.js";

const roles = [
  ["editor", "Editor: changes text and settles proposals"],
  ["viewer", "Viewer: only reads"],
  ["owner", "Owner: also changes settings, and adds and deletes books"],
  ["admin", "Administrator: everything"],
];

export function tokens() {
  const element = h("div.stack");
  const refresh = live(element, async () => {
    /** @type {[Token[], Settings[]]} */
    const [all, books] = await Promise.all([api.list("/tokens"), api.list("/projects")]);
    const titleOf = (/** @type {string} */ id) =>
      id === "*" ? "All" : (books.find((book) => book.id === id)?.title ?? id);
    const row = (/** @type {Token} */ token) => {
      const submit = () => api.delete(`/tokens/${token.id}`).then(refresh);
      const revoke = () =>
        void ask({
          title: `Revoke ${token.name || token.id}?`,
          body: h("p", "Whoever holds it is signed out."),
          confirm: "Revoke",
          danger: true,
          submit,
        });
      const reach = token.role === "admin" ? "All" : token.projects.map(titleOf).join(", ");
      return [
        token.name || token.id,
        label(token.role),
        reach,
        token.expires_at ? day(token.expires_at) : "Never",
        button("Revoke…", revoke, { class: "small" }),
      ];
    };
    return card(
      "People and tokens",
      "Each person or program has a token, with a role and a set of books.",
      all.length > 0 && table("Tokens", ["Name", "Role", "Books", "Expires", ""], all.map(row)),
      h(
        "div.row",
        button("Add a person or program", () => void issue(books).then(refresh), { "data-key": "add" }),
      ),
    );
  });
  return element;
}

/** @param {Settings[]} books */
function issue(books) {
  const name = input("", { required: true, maxlength: 100 });
  const role = select(roles);
  const expiry = input("", { type: "date" });
  const reach = h(
    "fieldset",
    h("legend", "Books"),
    h(
      "div.checklist",
      choice("All, and those to come", { value: "*" }),
      books.map(({ id, title }) => choice(title, { value: id })),
    ),
  );
  const submit = async () => {
    const projects = [...reach.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    const expires = expiry.value ? new Date(`${expiry.value}T23:59:59`).toISOString() : undefined;
    const { token } = await api.post("/tokens", { name: name.value, role: role.value, projects, expires_at: expires });
    const link = h("p");
    const makeLink = async () => {
      const answer = await (
        await fetch(`${prefix}/sign-ins`, { method: "POST", headers: { Authorization: `Bearer ${token}` } })
      ).json();
      link.replaceChildren(answer.url ? h("code", answer.url) : answer.message);
    };
    const body = [
      h("p", "Copy this token now. It is not shown again."),
      h("p", h("code", token)),
      h("div.row", button("Make a sign-in link", makeLink), h("small", "It works once, within ten minutes.")),
      link,
    ];
    ask({ title: `The token of ${name.value}`, body });
  };
  const body = [
    field("Name", name, "History shows it beside their changes."),
    field("Role", role),
    reach,
    field("Expires, if it should", expiry),
  ];
  return ask({ title: "Add a person or program", body, confirm: "Issue a token", submit });
}
