// The page's language, and words in both.

/** @typedef {"en" | "ja"} Lang */

const LANGS = ["en", "ja"];
const KEY = "caravan.lang";

/** @returns {Lang | undefined} The language picked with the switch, if any. */
export function chosenLang() {
  return LANGS.find((it) => it === localStorage.getItem(KEY));
}

/** @returns {Lang} */
export function lang() {
  const preferred = navigator.languages.map((tag) => tag.split("-")[0]);
  return chosenLang() ?? preferred.find((it) => LANGS.includes(it)) ?? "en";
}

/** @param {Lang} chosen */
export function chooseLang(chosen) {
  localStorage.setItem(KEY, chosen);
}

/**
 * Turns `{ stop: ["Stop", "停止"] }` into an object whose `stop` is one of the two.
 * @template {Record<string, [any, any]>} Table
 * @param {Table} table English first. Words that take values are functions.
 * @param {Lang} [fixed] Without it, each use follows the page's language.
 * @returns {{ [Key in keyof Table]: Table[Key][0] }}
 */
export function words(table, fixed) {
  const pick = (_, key) => (Object.hasOwn(table, key) ? table[key][LANGS.indexOf(fixed ?? lang())] : undefined);
  return new Proxy(table, { get: pick });
}

/**
 * @param {string} text A user's or an agent's, which may not be in the page's language.
 * @returns {Lang}
 */
export function langOf(text) {
  const japanese = text.match(/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}]/gu)?.length ?? 0;
  return japanese * 5 > text.length ? "ja" : "en";
}
