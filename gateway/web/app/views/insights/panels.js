// Plugins' reports. They are data: text, tables and series, drawn by the page and never run in it.

import { chart } from "../../ui/chart.js";
import { table } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { number } from "../../ui/format.js";
import { card } from "../../ui/layout.js";
import { notices } from "../../ui/states.js";

/** @param {Project} project */
export async function pluginPanels(project) {
  /** @type {{items: (PluginReport & {panel: boolean})[], plugins: Open[]}} */
  const { items, plugins } = await project.get("/reports");
  const failed = plugins.filter((run) => run.status !== "ok");
  return [
    notices(
      failed.map((run) => ({
        code: run.status,
        message: `The plugin ${run.id} did not finish its report: ${run.reason}`,
      })),
    ),
    items
      .filter((report) => report.panel)
      .map((report) => card(report.title, `From the plugin ${report.plugin}.`, report.blocks?.map(block))),
  ];
}

/** @param {PluginReport["blocks"][0]} block */
function block({ type, title, text, columns = [], rows = [], labels = [], series = [] }) {
  const cell = (/** @type {unknown} */ value) => (typeof value === "number" ? number(value) : String(value ?? ""));
  return h(
    "div.stack.tight",
    title && h("h3", title),
    type === "text" && h("p", text),
    type === "table" &&
      table(
        title ?? "A plugin’s table",
        columns,
        rows.map((row) => row.map(cell)),
      ),
    series.map(({ name, values }) => [
      h("p.muted", name),
      chart(
        name,
        values.map((value, i) => ({ label: labels[i], value })),
      ),
    ]),
  );
}
