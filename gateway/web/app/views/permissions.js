// What a plugin may do, in plain words.

import { badge } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @type {Record<string, string[]>} */
const meanings = {
  "read:project": ["Reads the book"],
  "read:analytics": ["Reads its figures"],
  "emit:report": ["Writes reports"],
  "propose:edit": ["Proposes edits"],
  "call:model": ["Asks a model, on the book’s budget", "warning"],
  "write:project": ["Changes the text, if an owner lets it", "warning"],
  "network:*": ["Reaches any address on the network", "error"],
};

/** @param {PluginManifest} plugin @param {Child} [state] */
export const pluginSummary = (plugin, state) =>
  h(
    "div.stack.tight",
    h(
      "h3",
      plugin.display_name || plugin.id,
      " ",
      h("small", [plugin.id, plugin.version, plugin.author].filter(Boolean).join(" · ")),
      " ",
      state,
    ),
    h("p", plugin.description),
    h(
      "ul.row.tight",
      { "aria-label": "Permissions" },
      plugin.permissions.map((permission) => {
        const [text, tone] = meanings[permission] ?? [permission.replace("network:", "Reaches "), "warning"];
        return h("li", { title: permission }, badge(text, tone));
      }),
    ),
  );
