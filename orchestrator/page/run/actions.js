// What can be done with a stored run, from any view.

import { api, request, runPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { confirmed } from "../lib/notices.js";

/**
 * @typedef {object} RunEntry
 * @property {string} run
 * @property {string} context
 * @property {string} state
 * @property {string} prompt Its start, if it is long.
 * @property {string} started
 * @property {?string} workflow
 * @property {?string} agent Set if it is a chat with one agent.
 * @property {boolean} served It was sent to a server, and not started on the command line.
 */

const KEEP_DOWNLOAD_MS = 60000;

export const verbs = words({
  resume: ["Resume", "再開"],
  delete: ["Delete", "削除"],
});
const say = words({
  sure: ["Delete this run?", "この履歴を削除しますか？"],
  detail: [(prompt) => `“${prompt}” and its answers will be gone for good.`, (prompt) => `「${prompt}」とその回答を完全に削除します。`],
});

/** @type {(run: string) => string} */
export const runAddress = (run) => `#/run/${encodeURIComponent(run)}`;

/** @type {(run: string) => Promise<unknown>} */
export const resumeRun = (run) => api(runPath(run, "resume"), { method: "POST" });

/**
 * @param {RunEntry} entry
 * @returns {Promise<boolean>} Whether the user went through with it.
 */
export async function deleteRun({ run, prompt }) {
  if (!(await confirmed(say.sure, say.detail(prompt), verbs.delete))) return false;
  await api(runPath(run), { method: "DELETE" });
  return true;
}

/**
 * @param {string} run
 * @param {"md" | "json" | "ics" | "geojson"} format
 * @returns {Promise<void>}
 */
export function exportRun(run, format) {
  return save(`${runPath(run, "export")}?format=${format}`, `caravan-${run.slice(0, 8)}.${format}`);
}

/**
 * Downloads through a blob, since a link could not carry the user's credentials.
 * @param {string} path Below the page's API.
 * @param {string} name
 * @returns {Promise<void>}
 */
export async function save(path, name) {
  const href = URL.createObjectURL(await (await request(`_api/${path}`)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
