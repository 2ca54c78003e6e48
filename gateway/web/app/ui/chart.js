// A bar chart that is one link: the pointer or the arrow keys choose a bar, and the link leads where that bar does.

import { fill, h, svg } from "./dom.js";
import { number } from "./format.js";

/** @typedef {{label: string, value: number, href?: string}} Bar */

/** @param {string} title @param {Bar[]} bars @param {(value: number) => string} [format] */
export function chart(title, bars, format = number) {
  if (!bars.length) return h("p.muted", "There is nothing to show yet.");
  const values = bars.map((bar) => bar.value);
  const [top, bottom] = [values.reduce((a, b) => Math.max(a, b), 0), values.reduce((a, b) => Math.min(a, b), 0)];
  const slots = Math.max(bars.length, 12);
  const gap = bars.length > 150 ? 0 : 0.09;
  const y = (/** @type {number} */ value) => (100 * (top - value)) / (top - bottom || 1);
  const shape = (/** @type {number} */ i) => `M${i + gap} ${y(0)}V${y(values[i])}H${i + 1 - gap}V${y(0)}z`;
  const pointed = svg("path", { class: "pointed" });
  const reading = h("span.reading", { "aria-live": "polite" });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${slots} 100`, preserveAspectRatio: "none", "aria-hidden": true },
    svg("path", { class: "bars", d: bars.map((_, i) => shape(i)).join("") }),
    pointed,
  );

  let at = -1;
  const point = (/** @type {number} */ index) => {
    if (index === at || !bars[index]) return;
    at = index;
    const { label, value, href } = bars[at];
    pointed.setAttribute("d", shape(at));
    fill(reading, h("strong", format(value)), " ", label);
    if (href) element.setAttribute("href", href);
  };
  const aim = (/** @type {PointerEvent} */ event) => {
    const { left, width } = picture.getBoundingClientRect();
    point(Math.floor(((event.clientX - left) / width) * slots));
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (next === undefined || event.altKey) return;
    event.preventDefault();
    point(next);
  };
  const leads = bars.some((bar) => bar.href);
  const element = h(
    leads ? "a.chart" : "div.chart",
    {
      tabindex: 0,
      role: leads ? undefined : "group",
      "aria-description": "The arrow keys choose a bar.",
      onpointermove: aim,
      onpointerdown: aim,
      onkeydown,
    },
    h("span.scale", { "aria-hidden": true }, format(top)),
    picture,
    h("span.unseen", title),
    reading,
  );
  point(values.indexOf(values.reduce((a, b) => Math.max(a, b))));
  return element;
}
