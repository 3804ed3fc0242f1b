// Takes one value out of an agent's data. A value of the wrong type reads as missing.

/** @typedef {{ latitude: number, longitude: number }} Point */

/** @type {(value: unknown) => Record<string, any>} */
export const record = (value) => (isRecord(value) ? value : {});

/** @type {(value: unknown) => Record<string, any>[]} */
export const records = (value) => (Array.isArray(value) ? value.filter(isRecord) : []);

/** @type {(value: unknown) => string} */
export const text = (value) => (typeof value === "string" ? value.trim() : "");

/** @type {(value: unknown) => string[]} */
export const texts = (value) => (Array.isArray(value) ? value.map(text).filter(Boolean) : []);

/** @type {(value: unknown) => number | undefined} Never negative. */
export const quantity = (value) => (Number.isFinite(value) && value >= 0 ? value : undefined);

/** @type {(value: unknown) => string} ISO 4217. */
export const currencyCode = (value) => matching(text(value).toUpperCase(), /^[A-Z]{3}$/);

/** @type {(value: unknown) => string} ISO 3166 alpha-2. */
export const countryCode = (value) => matching(text(value).toUpperCase(), /^[A-Z]{2}$/);

/** @type {(value: unknown) => string} Hours and minutes. */
export const clock = (value) => matching(text(value), /^\d{1,2}:\d\d/);

/** @type {(value: unknown) => Date | undefined} Midnight, in UTC. */
export function date(value) {
  const day = matching(text(value), /^\d{4}-\d\d-\d\d/);
  const parsed = new Date(`${day}T00:00Z`);
  return day && parsed.toJSON()?.startsWith(day) ? parsed : undefined;
}

/** @type {(value: unknown) => Point | undefined} */
export function point(value) {
  const { latitude, longitude } = record(value);
  const isWithin = (degrees, limit) => Number.isFinite(degrees) && Math.abs(degrees) <= limit;
  return isWithin(latitude, 90) && isWithin(longitude, 180) ? { latitude, longitude } : undefined;
}

/** @type {(value: unknown) => string} BCP 47. */
export function languageTag(value) {
  try {
    return new Intl.Locale(text(value).replaceAll("_", "-")).toString();
  } catch {
    return "";
  }
}

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const matching = (string, pattern) => string.match(pattern)?.[0] ?? "";
