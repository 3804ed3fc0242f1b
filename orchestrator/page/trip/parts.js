// Small pieces that several sections of the trip view share.

import { h } from "../lib/dom.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const COLOURS = 6;

/** @type {(name: string, heading: Child, ...children: Child[]) => HTMLElement} */
export const section = (name, heading, ...children) =>
  h("section", { class: `card trip-section trip-${name}` }, h("h3", {}, heading), children);

/** @type {(text: string, tone?: string) => HTMLElement} */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @type {(...children: Child[]) => HTMLElement} */
export const footnote = (...children) => h("p", { class: "trip-footnote" }, children);

/** @type {(text: string, tone?: string) => HTMLElement} */
export const notice = (text, tone = "warn") => h("p", { class: `trip-notice ${tone}` }, text);

/** @type {(number: number) => Record<string, string>} The style that gives a day or a cost, from 1, its colour. */
export const hue = (number) => ({ "--hue": `var(--series-${((number - 1) % COLOURS) + 1})` });

/** @type {(items: Child[], between?: string) => Child[]} Leaves out what is missing. */
export const joined = (items, between = " · ") => items.filter(Boolean).flatMap((item, index) => [index > 0 && between, item]);
