// Numbers, times and messages, as people read them.

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {number} value @param {string} one @param {string} [many] */
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "under 1%" : `${Math.round(share * 100)}%`);

/** @param {number} usd */
export const money = (usd) => (usd > 0 && usd < 0.01 ? "under $0.01" : dollars.format(usd));

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(bytes / 1e6)} MB`);

/** @param {string} time */
export const clock = (time) => new Date(time).toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" });

/** @param {string} time */
export function day(time) {
  const [date, yesterday] = [new Date(time), new Date()];
  yesterday.setDate(yesterday.getDate() - 1);
  if (date.toDateString() === new Date().toDateString()) return "Today";
  if (date.toDateString() === yesterday.toDateString()) return "Yesterday";
  return date.toLocaleDateString(undefined, { day: "numeric", month: "long", year: "numeric" });
}

/** @param {string} time */
export const moment = (time) => `${day(time)}, ${clock(time)}`;

/** Turns a name such as "doubled-word" into "Doubled word". @param {string} name */
export const label = (name) => capital(name.replace(/[-_]/g, " "));

/** Makes a sentence of one of the API's messages. @param {string} message */
export const sentence = (message) => capital(message) + (/[.!?]["”’]?$/.test(message) ? "" : ".");

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text @param {number} most Code points. */
export function shorten(text, most) {
  const points = [...text];
  return points.length <= most ? text : `${points.slice(0, most).join("").trimEnd()}…`;
}
