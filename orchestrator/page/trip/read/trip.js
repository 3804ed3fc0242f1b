// Finds a trip in a run. Any agent may sit in any seat, so data is known by its shape and not by its step.

import { readFood, readPhrasebooks, readRates } from "./answers.js";
import { readPlan } from "./plan.js";
import { record, records } from "./values.js";

/** @typedef {ReturnType<typeof readTrip>} Trip */

const ABANDONED = ["failed", "canceled", "rejected"];

/**
 * Where two steps give the same kind of data, the later one counts, as in the exports.
 * @param {unknown} steps
 */
export function readTrip(steps) {
  const parts = records(steps).filter((step) => !ABANDONED.includes(step.state)).map((step) => record(step.data));
  const [plan, food] = [parts.map(readPlan).findLast(Boolean), parts.map(readFood).findLast(Boolean)];
  const eateries = [];
  for (const place of food?.places ?? []) (plan?.days[place.day - 1]?.meals ?? eateries).push(place);
  return {
    plan,
    food,
    /** @type {import("./plan.js").Place[]} The places to eat that belong to no day. */
    eateries,
    phrasebooks: parts.map(readPhrasebooks).findLast((books) => books.length) ?? [],
    rates: parts.map(readRates).findLast((rates) => rates.length) ?? [],
  };
}
