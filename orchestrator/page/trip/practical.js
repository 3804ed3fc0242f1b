// What a plan says besides its days and budget.

import { h } from "../lib/dom.js";
import { badge, section } from "./parts.js";
import { placeRow } from "./place.js";
import { sourceLine } from "./sources.js";

/**
 * @param {import("./read/plan.js").Plan} plan
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement | false}
 */
export function practicalSection({ stays, practical, unverified }, w) {
  const stay = ({ town, nights, area, hotels }) => [
    h("strong", {}, town), nights > 0 && h("span", { class: "trip-date" }, ` ${w.nights(nights)}`),
    area && h("p", { class: "trip-about" }, area),
    hotels.length > 0 && [h("ul", { class: "trip-hotels" }, hotels.map((hotel) => placeRow(hotel, w, {}))), sourceLine(hotels, w)],
  ];
  const leftOut = ({ town, leftOut }) => [stays.length > 1 && h("strong", {}, `${town} `), leftOut.join(w.comma)];
  const groups = [
    [undefined, practical],
    [w.stay, stays.filter((it) => it.nights !== 0 && (it.area || it.hotels.length)).map(stay)],
    [w.moreTime, stays.filter((it) => it.leftOut.length).map(leftOut)],
    [w.fromMemory, unverified.map((name) => [name, " ", badge(w.unverified, "warn")])],
  ].filter(([, items]) => items.length);
  const group = ([heading, items]) =>
    h("div", {}, heading && h("h4", {}, heading), h("ul", {}, items.map((item) => h("li", {}, item))));
  return groups.length > 0 && section("practical", w.practical, h("div", { class: "trip-groups" }, groups.map(group)));
}
