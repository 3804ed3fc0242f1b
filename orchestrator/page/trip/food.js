// Dishes, and the places to eat that belong to no day of a plan.

import { h } from "../lib/dom.js";
import { liveMap, printedMap } from "./map/map.js";
import { footnote, notice, section } from "./parts.js";
import { placeRow } from "./place.js";
import { isMixed, sourceLine, sourceTag } from "./sources.js";
import { createTies } from "./ties.js";

/**
 * @param {import("./read/answers.js").Food} food
 * @param {import("./read/plan.js").Place[]} eateries
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement[]}
 */
export function foodSections({ menus, notes }, eateries, w) {
  const sections = menus.map((menu) => menuSection(menu, w));
  if (eateries.length || (!sections.length && notes.length)) sections.push(eateriesSection(eateries, w));
  if (notes.length) sections.at(-1).lastChild.prepend(footnote(notes.join(w.space)));
  return sections;
}

function menuSection({ country, dishes, dietNote }, w) {
  const cite = isMixed(dishes);
  const card = ({ name, local, about, source }) =>
    h("li", {},
      h("p", { class: "trip-name" }, h("strong", {}, name), local && h("bdi", { class: "trip-say", lang: "" }, local)),
      about && h("p", { class: "trip-about" }, about),
      cite && h("p", { class: "trip-facts" }, sourceTag(source, w)),
    );
  return section("food", w.food(w.countryName(country)),
    dishes.length > 0 && h("ul", { class: "trip-cards" }, dishes.map(card)),
    dietNote && notice(dietNote),
    h("footer", {}, sourceLine(dishes, w)),
  );
}

function eateriesSection(places, w) {
  const [ties, hasMap, cite] = [createTies(), places.some((place) => place.position), isMixed(places)];
  const outing = [{ number: 1, town: "", stops: [], meals: places }];
  const map = hasMap && liveMap(w, { ties });
  if (map) map.show(outing);
  return section("eateries", w.eateries,
    hasMap && printedMap(outing, w, "trip"),
    h("div", { class: `trip-beside${hasMap ? " mapped" : ""}` },
      map && map.element,
      h("ol", {}, places.map((place) => placeRow(place, w, { ties, hasMap, cite }))),
    ),
    h("footer", {}, sourceLine(places, w)),
  );
}
