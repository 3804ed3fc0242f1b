// Any JSON as a tree. A branch is built when it is opened, so large data costs nothing until then.

import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";

const PAGE_ITEMS = 100;

const say = words({
  data: ["Data", "データ"],
  more: [(count) => `Show more (${count} left)`, (count) => `さらに表示（残り ${count} 件）`],
});

/**
 * @param {unknown} value
 * @param {boolean} isOpen
 * @returns {HTMLElement}
 */
export function dataTree(value, isOpen) {
  return h("div", { class: "tree" }, node(say.data, value, isOpen));
}

function node(key, value, isOpen = false) {
  const name = h("span", { class: "key" }, key);
  const entries = value !== null && typeof value === "object" ? Object.entries(value) : [];
  if (entries.length === 0) return h("div", { class: "leaf" }, name, h("span", { class: typeof value }, JSON.stringify(value)));
  const count = Array.isArray(value) ? `[${entries.length}]` : `{${entries.length}}`;
  const branch = h("details", { open: isOpen }, h("summary", {}, name, h("span", { class: "muted" }, count)));
  branch.addEventListener("toggle", () => branch.append(h("div", { class: "branch" }, nodes(entries))), { once: true });
  return branch;
}

function nodes(entries) {
  const rest = entries.slice(PAGE_ITEMS);
  const onclick = (event) => event.currentTarget.replaceWith(...nodes(rest));
  const more = rest.length > 0 ? [h("button", { class: "button quiet", onclick }, say.more(rest.length))] : [];
  return [...entries.slice(0, PAGE_ITEMS).map(([key, value]) => node(key, value)), ...more];
}
