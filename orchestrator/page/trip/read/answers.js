// Reads data in the shapes of the language, food and money answers (docs/answers.md).

import { readPlaces } from "./plan.js";
import { countryCode, currencyCode, date, languageTag, quantity, record, records, text, texts } from "./values.js";

/** @typedef {ReturnType<typeof readPhrasebooks>[number]} Phrasebook */
/** @typedef {NonNullable<ReturnType<typeof readFood>>} Food */
/** @typedef {ReturnType<typeof readRates>[number]} Rate */

const MOST_COUNTRIES = 30;
const MOST_ITEMS = 200;

/** @param {Record<string, any>} data */
export function readPhrasebooks(data) {
  const books = countries(data).map((it) => ({
    language: languageTag(it.phrase_language),
    source: text(it.phrase_source),
    tip: text(it.phrase_tip),
    phrases: records(it.phrases).slice(0, MOST_ITEMS).map(readPhrase).filter((phrase) => phrase.local),
  }));
  return distinct(books.filter((book) => book.phrases.length), (book) => JSON.stringify(book.phrases));
}

/** @param {Record<string, any>} data */
export function readFood(data) {
  if (!Array.isArray(data.dishes)) return undefined;
  const menus = countries(data)
    .map((it) => ({
      country: countryCode(it.country),
      dishes: records(it.dishes).slice(0, MOST_ITEMS).map(readDish).filter((dish) => dish.name),
      dietNote: text(it.diet_note),
    }))
    .filter((menu) => menu.dishes.length || menu.dietNote);
  const places = readPlaces(data.places, MOST_ITEMS);
  places.forEach((place, index) => Object.assign(place, { eat: true, mark: String.fromCharCode(65 + (index % 26)) }));
  return menus.length || places.length ? { menus, places, notes: texts(data.notes) } : undefined;
}

/** @param {Record<string, any>} data */
export function readRates(data) {
  const asked = record(data.conversion);
  const rates = countries(data).map((it) => {
    const [local, home] = [currencyCode(it.currency), currencyCode(it.home)];
    const isAsked = [local, home].every((code) => [asked.from, asked.to].includes(code));
    return {
      local,
      home,
      rate: quantity(it.rate),
      date: date(it.date),
      source: text(it.source),
      asked: isAsked && quantity(asked.amount) ? { amount: asked.amount, currency: asked.from } : undefined,
    };
  });
  const isUsable = ({ local, home, rate }) => local && home && local !== home && rate > 1e-12 && rate < 1e12;
  return distinct(rates.filter(isUsable), (rate) => rate.local);
}

const countries = (data) => [data, ...records(data.also).slice(0, MOST_COUNTRIES)];
const distinct = (items, key) => [...new Map(items.map((item) => [key(item), item])).values()];

function readPhrase(data) {
  const local = text(data.local);
  const aid = (value) => (text(value) === local ? "" : text(value));
  return { meaning: text(data.meaning), local, roman: aid(data.roman), say: aid(data.say) };
}

function readDish(data) {
  const [name, local] = [text(data.name), text(data.local)];
  return { name, local: local.toLowerCase() === name.toLowerCase() ? "" : local, about: text(data.about), source: text(data.source) };
}
