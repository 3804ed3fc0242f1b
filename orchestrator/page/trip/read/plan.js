// Reads data in the shape of a plan (docs/plans.md).

import { clock, currencyCode, date, point, quantity, record, records, text, texts } from "./values.js";

/** @typedef {NonNullable<ReturnType<typeof readPlan>>} Plan */
/** @typedef {ReturnType<typeof readDay>} Day */
/** @typedef {ReturnType<typeof readPlace> & { mark?: string, eat?: boolean }} Place `mark` is on its pin. */
/** @typedef {NonNullable<ReturnType<typeof readBudget>>} Budget */

// The planner's longest trip has 91 days, of eight stops at most.
const MOST_DAYS = 100;
const MOST_PLACES = 30;

/** @param {Record<string, any>} data */
export function readPlan(data) {
  if (!records(data.days).some((day) => Array.isArray(day.stops))) return undefined;
  const days = data.days.slice(0, MOST_DAYS).map((day, index) => readDay(record(day), index + 1));
  days.flatMap((day) => day.stops).forEach((stop, index) => (stop.mark = String(index + 1)));
  return {
    title: text(data.title) || text(record(data.destination).name),
    nights: quantity(data.nights),
    travellers: quantity(data.travellers),
    days,
    isCut: data.days.length > MOST_DAYS || records(data.days).some((day) => records(day.stops).length > MOST_PLACES),
    stays: records(data.stays).slice(0, MOST_DAYS).map(readStay).filter((stay) => stay.town),
    budget: readBudget(record(data.budget)),
    assumptions: texts(data.assumptions),
    notes: texts(data.notes),
    practical: texts(data.practical),
    unverified: texts(data.unverified),
  };
}

/**
 * Stops, hotels and places to eat. Those with no name are left out.
 * @param {unknown} list
 * @param {number} [most]
 * @returns {Place[]}
 */
export function readPlaces(list, most = MOST_PLACES) {
  const items = Array.isArray(list) ? list.slice(0, most) : [];
  return items.map((item) => readPlace(text(item) ? { name: item } : record(item))).filter((it) => it.name);
}

function readPlace(data) {
  const details = record(data.details);
  return {
    name: text(data.name),
    about: text(data.about),
    area: text(data.area),
    source: text(data.source),
    position: point(data.position),
    day: quantity(data.day),
    start: clock(data.start),
    minutes: quantity(data.minutes),
    facts: texts([details.hours, details.price]),
    edited: date(details.edited),
    isTop: data.top === true,
    isTranslated: data.translated === true,
    isRough: data.origin === "gazetteer",
    isAgainstDiet: data.diet_warning === true,
  };
}

function readDay(data, number) {
  const journey = record(data.journey);
  return {
    number,
    date: date(data.date),
    town: text(data.town),
    position: point(data.position),
    journey: text(journey.from)
      ? { from: text(journey.from), km: quantity(journey.km), minutes: quantity(journey.minutes), byAir: journey.by_air === true }
      : undefined,
    isDayTrip: data.day_trip === true,
    hasFreeTime: data.free_time === true,
    stops: readPlaces(data.stops),
    /** @type {Place[]} */
    meals: [],
  };
}

function readStay(data) {
  return {
    town: text(data.town),
    nights: quantity(data.nights),
    area: text(data.area),
    hotels: readPlaces(data.hotels),
    leftOut: [...texts(data.left_out), ...texts(data.day_trips_left_out)],
  };
}

function readBudget(data) {
  const [currency, total] = [currencyCode(data.currency), readCost(data)];
  if (!currency || !total.home) return undefined;
  const local = currencyCode(data.local_currency);
  return {
    currency,
    local: local !== currency && total.local ? local : "",
    total,
    lines: records(data.lines).slice(0, MOST_PLACES).map(readCost).filter((line) => line.item && line.home),
    style: data.shoestring === true ? "shoestring" : text(data.tier),
    isLevelAssumed: data.price_level_assumed === true,
    limit: quantity(record(data.limit).amount),
  };
}

function readCost(data) {
  const range = (...ends) => (ends.every((end) => quantity(end) !== undefined) ? ends.sort((a, b) => a - b) : undefined);
  return { item: text(data.item), home: range(data.low, data.high), local: range(data.local_low, data.local_high) };
}
