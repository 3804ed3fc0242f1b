// One day: its heading, the move that opens it, its stops and where to eat.

import { h } from "../lib/dom.js";
import { badge, hue, joined } from "./parts.js";
import { placeRow } from "./place.js";

/**
 * @param {import("./read/plan.js").Day} day
 * @param {import("./words.js").Wording} w
 * @param {Parameters<typeof placeRow>[2] & { onChoose: false | (() => void), figure: false | Element }} options
 * @returns {HTMLElement}
 */
export function daySection(day, w, { onChoose, figure, ...rowOptions }) {
  const title = [
    h("span", { class: "trip-day-number" }, w.day(day.number)), " ",
    day.town, " ",
    day.isDayTrip && badge(w.dayTrip), " ",
    day.date && h("span", { class: "trip-date" }, w.shortDate(day.date)),
  ];
  const rows = (places) => places.map((place) => placeRow(place, w, rowOptions));
  const aside = (...text) => h("li", { class: "trip-aside" }, text);
  return h("section", { class: "trip-day", style: hue(day.number) },
    h("h3", {}, onChoose ? h("button", { type: "button", onclick: onChoose }, title) : title),
    h("p", { class: "trip-gist" }, day.stops.map((stop) => stop.name).join(w.comma) || (day.hasFreeTime && w.freeTime)),
    h("ol", {},
      day.journey && aside(journey(day.journey, w)),
      rows(day.stops),
      day.hasFreeTime && aside(w.freeTime),
      rows(day.meals),
    ),
    figure,
  );
}

const journey = ({ from, km, minutes, byAir }, w) =>
  joined([
    h("strong", {}, w.journey(from, byAir)),
    km > 0 && w.straight(w.number(km, { maximumSignificantDigits: 2 })),
    minutes > 0 && w.roughly(w.duration(minutes)),
  ]);
