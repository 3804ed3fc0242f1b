// Times, sizes and backends, in the page's language.

import { lang, words } from "./language.js";

const say = words({
  noModel: ["no model", "モデルなし"],
  seconds: [(n) => `${n} s`, (n) => `${n} 秒`],
  milliseconds: [(n) => `${n} ms`, (n) => `${n} ミリ秒`],
  minutes: [(m, s) => `${m} min ${s} s`, (m, s) => `${m} 分 ${s} 秒`],
});

/** The browser's own variant of the language, where it has one. */
const locale = () => navigator.languages.find((tag) => tag.split("-")[0] === lang()) ?? lang();

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  if (seconds < 1) return say.milliseconds(Math.round(seconds * 1000));
  return seconds < 60 ? say.seconds(seconds.toFixed(1)) : say.minutes(Math.floor(seconds / 60), Math.floor(seconds % 60));
}

/**
 * @param {string} timestamp
 * @param {Intl.DateTimeFormatOptions} [parts]
 * @returns {string}
 */
export function moment(timestamp, parts = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(timestamp).toLocaleString(locale(), parts);
}

/** @type {(backend: ?string) => ?string} */
export const backendName = (backend) => (backend === "none" ? say.noModel : backend);

/**
 * @param {number} bytes
 * @returns {string}
 */
export function size(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
