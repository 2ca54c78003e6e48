// Line icons on a grid of 20.

import { svg } from "./dom.js";

const paths = {
  add: "M10 4v12M4 10h12",
  back: "M12 4.5 6.5 10l5.5 5.5",
  book: "M10 5.5C8.5 4 5.5 3.8 2.5 4.2v11c3-.4 6-.2 7.5 1.3 1.5-1.5 4.5-1.7 7.5-1.3v-11c-3-.4-6-.2-7.5 1.3v11",
  check: "m4 10.5 4 4 8-9",
  close: "m5 5 10 10M15 5 5 15",
  download: "M10 3v10m-4-4 4 4 4-4M4 16.5h12",
  forward: "m8 4.5 5.5 5.5L8 15.5",
  help: "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15M7.8 8a2.2 2.2 0 1 1 3.2 2c-.7.4-1 .8-1 1.5m0 2.4v.1",
  left: "M4.5 4h11A1.5 1.5 0 0 1 17 5.5v9a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 14.5v-9A1.5 1.5 0 0 1 4.5 4M8 4v12",
  more: "M4.5 9.5a.5.5 0 1 0 .01 0M10 9.5a.5.5 0 1 0 .01 0M15.5 9.5a.5.5 0 1 0 .01 0",
  pen: "m3.5 16.5 1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
  right:
    "M4.5 4h11A1.5 1.5 0 0 1 17 5.5v9a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 14.5v-9A1.5 1.5 0 0 1 4.5 4M12 4v12",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M13 13l4 4",
  type: "m2 15.5 4.5-11 4.5 11M3.7 11.5h5.6M18 9.5v6m0-3a2.7 3 0 1 0 0 .01",
  upload: "M10 13V3M6 7l4-4 4 4M4 16.5h12",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": true }, svg("path", { d: paths[name] }));
