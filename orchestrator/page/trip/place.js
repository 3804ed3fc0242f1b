// A stop, hotel or place to eat as a row of a list, tied to its pin.

import { h, link } from "../lib/dom.js";
import { badge, joined } from "./parts.js";
import { sourceTag } from "./sources.js";

/** @typedef {import("./read/plan.js").Place} Place */

/**
 * @param {Place} place
 * @param {import("./words.js").Wording} w
 * @param {{ ties?: import("./ties.js").Ties, cite?: boolean, hasMap?: boolean, onShow?: () => void }} options
 * @returns {HTMLElement}
 */
export function placeRow(place, w, { ties, cite, hasMap, onShow }) {
  const look = `trip-mark${place.eat ? " eat" : ""}`;
  const show = () => {
    onShow?.();
    ties.reveal(place, "pin");
  };
  const mark = place.position && ties
    ? h("button", { type: "button", class: look, "aria-label": `${place.mark}. ${w.showOnMap(place.name)}`, onclick: show }, place.mark)
    : place.mark && h("span", { class: `${look} unmapped` }, place.mark);
  const badges = [
    place.isTop && h("span", { class: "trip-top" }, `★ ${w.top}`),
    place.isAgainstDiet && badge(w.againstDiet, "bad"),
    place.isRough && badge(w.rough, "warn"),
    place.isTranslated && badge(w.translated),
    hasMap && !place.position && badge(w.unmapped),
  ];
  const facts = joined([
    place.minutes > 0 && w.duration(place.minutes),
    ...place.facts,
    place.facts.length > 0 && place.edited && w.asOf(w.longDate(place.edited)),
    cite && sourceTag(place.source, w),
  ]);
  const row = h("li", { class: "trip-place" },
    mark,
    h("span", { class: "trip-time" }, place.start || (place.eat && place.day && w.eat)),
    h("div", {},
      h("p", { class: "trip-name" }, h("strong", { dir: "auto" }, place.name), badges),
      place.about && h("p", { class: "trip-about" }, place.about),
      h("p", { class: "trip-facts" }, facts,
        place.position && h("span", { class: "no-print" }, facts.length > 0 && " · ", streetMap(place.position, w))),
    ),
  );
  ties?.tie(place, "row", row);
  return row;
}

// Built from the position, so that an agent cannot pass another address off as a map.
const streetMap = ({ latitude, longitude }, w) =>
  link(`https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}&zoom=17`, w.streetMap);
