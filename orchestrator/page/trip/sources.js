// Says where things come from, and marks what nothing vouches for.

import { h, link } from "../lib/dom.js";
import { badge, footnote, joined } from "./parts.js";

/** @typedef {import("./words.js").Wording} Wording */

const MODEL_WRITTEN = /model-written|AIモデル執筆/;

/**
 * The sources of a whole section.
 * @param {{ source: string }[]} items
 * @param {Wording} w
 */
export function sourceLine(items, w) {
  const sources = [...new Set(items.map((item) => item.source))];
  const cite = (source) => {
    if (!source) return badge(w.noSource, "warn");
    const page = webPage(source);
    if (!page) return [source, MODEL_WRITTEN.test(source) && [" ", badge(w.unverified, "warn")]];
    const licence = page.hostname.endsWith(".wikivoyage.org") && " (CC BY-SA 4.0)";
    return [link(page.href, page.hostname + readablePath(page)), licence];
  };
  return sources.length > 0 && footnote(w.source, joined(sources.map(cite)));
}

/**
 * One item's own source, in a word or two.
 * @param {string} source
 * @param {Wording} w
 */
export function sourceTag(source, w) {
  if (!source) return badge(w.noSource, "warn");
  const page = webPage(source);
  return page ? link(page.href, page.hostname) : h("span", {}, MODEL_WRITTEN.test(source) ? w.guide : source);
}

/** @type {(items: { source: string }[]) => boolean} One line then does not say which item is from where. */
export const isMixed = (items) => items.some((item) => item.source !== items[0].source);

const webPage = (source) => (/^https?:\/\/\S+$/i.test(source) && URL.canParse(source) ? new URL(source) : undefined);

function readablePath({ pathname }) {
  try {
    return decodeURI(pathname).replace(/\/$/, "");
  } catch {
    return pathname;
  }
}
