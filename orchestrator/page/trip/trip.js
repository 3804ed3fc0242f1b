// The trip that a run's data parts describe, as one view.

import { h } from "../lib/dom.js";
import { budgetSection } from "./budget.js";
import { converterSection } from "./converter.js";
import { foodSections } from "./food.js";
import { itinerary } from "./itinerary.js";
import { footnote, joined, notice } from "./parts.js";
import { phrasesSection } from "./phrases.js";
import { practicalSection } from "./practical.js";
import { readTrip } from "./read/trip.js";
import { wording } from "./words.js";

/** @typedef {{ id?: string, title?: string, state?: string, data?: unknown }} Step */
/** @typedef {"md" | "json" | "ics" | "geojson"} Format */

/**
 * Whether some step has a plan, food, phrases or a rate to show.
 * @param {Step[]} steps
 * @returns {boolean}
 */
export function hasTrip(steps) {
  const { plan, food, phrasebooks, rates } = readTrip(steps);
  return Boolean(plan || food || phrasebooks.length || rates.length);
}

/**
 * @param {Step[]} steps Those of a run, which need not be over.
 * @param {{ lang: "en" | "ja", download: (format: Format) => void }} options
 * @returns {HTMLElement}
 */
export function renderTrip(steps, { lang, download }) {
  const { plan, food, eateries, phrasebooks, rates } = readTrip(steps);
  const w = wording(lang === "ja" ? "ja" : "en");
  const sums = [plan?.budget && budgetSection(plan.budget, w), ...rates.map((rate) => converterSection(rate, w))].filter(Boolean);
  return h("article", { class: "trip", lang: w.lang, "aria-label": w.trip },
    plan && [heading(plan, w, download), itinerary(plan, w)],
    sums.length > 0 && h("div", { class: "trip-pair" }, sums),
    food && foodSections(food, eateries, w),
    phrasebooks.map((book) => phrasesSection(book, w)),
    plan ? practicalSection(plan, w) : actions(["md", "json"], w, download),
  );
}

function heading(plan, w, download) {
  const [first, last] = [plan.days[0].date, plan.days.at(-1).date];
  const towns = plan.stays.length > 1 && plan.stays.map((stay) => stay.town).join(" → ");
  const facts = [first <= last && w.dateRange(first, last), plan.travellers > 0 && w.travellers(plan.travellers), towns];
  return h("header", { class: "trip-heading" },
    h("div", {},
      h("h2", {}, plan.title || w.trip),
      h("p", { class: "muted" }, joined(facts)),
      plan.assumptions.length > 0 && footnote(w.assumed(plan.assumptions)),
    ),
    actions(["ics", "geojson", "md", "json"], w, download),
    [...plan.notes, plan.isCut && w.cut].filter(Boolean).map((note) => notice(note)),
  );
}

function actions(formats, w, download) {
  const names = { ics: w.calendar, geojson: "GeoJSON", md: "Markdown", json: "JSON" };
  const button = (format) =>
    h("button", {
      type: "button",
      class: "button trip-download",
      "aria-label": w.download(names[format]),
      onclick: () => download(format),
    }, names[format]);
  return h("div", { class: "row no-print", role: "group", "aria-label": w.save },
    formats.map(button),
    h("button", { type: "button", class: "button", onclick: () => print() }, w.print),
  );
}
