// Phrase cards, large enough to show to someone.

import { h } from "../lib/dom.js";
import { footnote, section } from "./parts.js";
import { sourceLine } from "./sources.js";

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}\p{sc=Syriac}\p{sc=Nko}]/u;

/**
 * @param {import("./read/answers.js").Phrasebook} book
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement}
 */
export function phrasesSection(book, w) {
  // The letters decide the direction, since a phrasebook may give Arabic in Latin ones.
  const card = ({ meaning, local, roman, say }) =>
    h("li", {},
      h("p", { class: "trip-about" }, meaning),
      h("p", { class: "trip-local", lang: book.language, dir: RIGHT_TO_LEFT.test(local) ? "rtl" : "ltr", translate: "no" }, local),
      roman && h("p", { class: "trip-roman" }, roman),
      say && h("p", { class: "trip-say" }, say),
    );
  return section("phrases", w.phrases(w.languageName(book.language)),
    h("ul", { class: "trip-cards" }, book.phrases.map(card)),
    h("footer", {}, book.tip && footnote(book.tip), sourceLine([book], w)),
  );
}
