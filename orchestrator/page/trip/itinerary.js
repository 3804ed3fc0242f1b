// The days beside their map. Choosing a day narrows both to it.

import { h } from "../lib/dom.js";
import { daySection } from "./day.js";
import { hasPositions, liveMap, printedMap } from "./map/map.js";
import { footnote, hue } from "./parts.js";
import { isMixed, sourceLine } from "./sources.js";
import { createTies } from "./ties.js";

/** Past this, the whole trip is listed at one line a day. */
const FEW_DAYS = 4;

let pickers = 0;

/**
 * @param {import("./read/plan.js").Plan} plan
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement}
 */
export function itinerary({ days }, w) {
  const places = days.flatMap((day) => [...day.stops, ...day.meals]);
  const [ties, hasMap] = [createTies(), hasPositions(days)];
  const jumpTo = (number) => {
    choose(number);
    radios[number]?.focus({ preventScroll: true });
    radios[number]?.parentElement.scrollIntoView({ block: "nearest", inline: "center" });
  };
  const map = hasMap && liveMap(w, { ties, onDay: jumpTo });
  const sections = days.map((day) =>
    daySection(day, w, {
      ties,
      hasMap,
      cite: isMixed(places),
      onChoose: days.length > 1 && (() => jumpTo(day.number)),
      onShow: () => map.hasPins(day) || jumpTo(day.number),
      figure: days.length > 1 && day.stops.some((stop) => stop.position) && printedMap([day], w, "day"),
    }),
  );

  const name = `trip-day-${++pickers}`;
  const radios = [0, ...days.map((day) => day.number)].map((number) =>
    h("input", {
      type: "radio",
      name,
      class: "visually-hidden",
      "aria-label": number ? w.day(number) : w.allDays,
      onchange: () => choose(number),
    }),
  );
  const chip = (radio, number) =>
    h("label", { style: number ? hue(number) : {}, title: days[number - 1]?.town },
      radio, number ? (days.length > 7 ? number : w.day(number)) : w.allDays);
  const list = h("div", { class: "trip-days" }, sections);

  function choose(number) {
    radios[number].checked = true;
    sections.forEach((section, index) => section.classList.toggle("away", number > 0 && index + 1 !== number));
    list.classList.toggle("brief", number === 0 && days.length > FEW_DAYS);
    if (map) map.show(number && hasPositions([days[number - 1]]) ? [days[number - 1]] : days);
  }
  choose(0);

  return h("section", { class: "card trip-itinerary", "aria-label": w.days },
    days.length > 1 && h("div", { class: "trip-picker no-print", role: "radiogroup", "aria-label": w.days }, radios.map(chip)),
    hasMap && printedMap(days, w, "trip"),
    h("div", { class: `trip-beside${hasMap ? " mapped" : ""}` }, map && map.element, list),
    h("footer", {}, sourceLine(places, w), places.some((place) => place.start) && footnote(w.timesAreRough)),
  );
}
