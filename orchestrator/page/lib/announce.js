// Tells screen readers what is happening, without interrupting them.

import { h } from "./dom.js";

const MOST_LINES = 12;

export const liveRegion = h("div", { class: "visually-hidden no-print", role: "log", "aria-live": "polite" });

/** @param {string} text */
export function announce(text) {
  if (!text.trim()) return;
  liveRegion.append(h("p", {}, text));
  if (liveRegion.children.length > MOST_LINES) liveRegion.firstChild.remove();
}
