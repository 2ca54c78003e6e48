// Choosing which findings to see.

import { prefer, preferences } from "../../state/preferences.js";
import { select } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { count, label } from "../../ui/format.js";

/** @type {Severity[]} */
export const severities = ["error", "warning", "hint"];
const categories = ["prose", "continuity", "character", "pacing", "logic"];

export class Filters {
  category = "";
  rule = "";
  #chips = severities.map((severity) =>
    h("button", { type: "button", class: severity, onclick: () => this.toggle(severity) }),
  );
  #rules = select([], "", { "aria-label": "Rule", onchange: () => this.#choose() });
  #categories = select([["", "Any category"], ...categories.map((name) => [name, label(name)])], "", {
    "aria-label": "Category",
    onchange: () => this.#choose(),
  });
  element = h(
    "div.filters.inset",
    { role: "group", "aria-label": "Filters" },
    this.#chips,
    this.#categories,
    this.#rules,
  );

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.onchange = onchange;
    this.draw(() => 0, []);
  }

  /** A rule that is asked for by name is shown whatever its severity. @param {Finding} finding */
  admits({ severity, category, rule }) {
    return (
      (!this.category || category === this.category) &&
      (this.rule ? rule === this.rule : preferences.severities.includes(severity))
    );
  }

  /** @param {Severity} severity */
  toggle(severity) {
    prefer({
      severities: severities.filter((other) => preferences.severities.includes(other) !== (other === severity)),
    });
    this.onchange();
  }

  /** @param {(severity: Severity) => number} total @param {string[]} rules Those that have findings. */
  draw(total, rules) {
    for (const [i, severity] of severities.entries()) {
      this.#chips[i].ariaPressed = String(preferences.severities.includes(severity));
      fill(this.#chips[i], count(total(severity), severity));
    }
    const names = [...new Set(["", this.rule, ...rules])].sort();
    const { options } = this.#rules;
    if (names.length === options.length && names.every((name, i) => name === options[i].value)) return;
    fill(
      this.#rules,
      names.map((value) => h("option", { value, selected: value === this.rule }, value ? label(value) : "Any rule")),
    );
  }

  #choose() {
    this.category = this.#categories.value;
    this.rule = this.#rules.value;
    this.onchange();
  }
}
