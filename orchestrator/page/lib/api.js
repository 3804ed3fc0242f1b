// Requests to the server, with the user's credentials.

/**
 * @typedef {object} Session
 * @property {boolean} admitted The rest is there only if this is true.
 * @property {string} caller Empty when the server has no authentication.
 * @property {boolean} administrator
 * @property {boolean} forgetful The server keeps its runs in memory.
 * @property {{ name: string, description: string, examples: string[] }[]} workflows
 */

/** The agent's own address, which may have a path. */
const ROOT = new URL("../../", import.meta.url);
/** Kept for this tab only. */
const CREDENTIALS = "caravan.credentials";

let onSignedOut = () => {};

/** A request that failed. `status` is 0 if the server was not reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path Below the agent's address.
 * @param {{ method?: string, json?: unknown, signal?: AbortSignal, credentials?: object }} [options]
 * @returns {Promise<Response>} One that succeeded.
 */
export async function request(path, { json, method = json ? "POST" : "GET", signal, credentials } = {}) {
  const headers = { "X-Caravan-Page": "1", ...(credentials ?? JSON.parse(sessionStorage.getItem(CREDENTIALS))) };
  if (json) headers["Content-Type"] = "application/json";
  const response = await fetch(new URL(path, ROOT), { method, headers, signal, body: JSON.stringify(json) })
    .catch((error) => Promise.reject(signal?.aborted ? error : new Refusal(0, "")));
  if (response.ok) return response;
  if (response.status === 401) onSignedOut();
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.error?.message ?? `HTTP ${response.status}`);
}

/**
 * @param {string} path Below the page's API.
 * @param {Parameters<typeof request>[1]} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options) {
  const response = await request(`_api/${path}`, options);
  return response.status === 204 ? response.text() : response.json();
}

/**
 * @param {string} run
 * @param {string} [part]
 * @returns {string} Its path below the page's API.
 */
export function runPath(run, part) {
  return `runs/${encodeURIComponent(run)}${part ? `/${part}` : ""}`;
}

/** @returns {Promise<Session>} */
export function openSession() {
  return api("session");
}

/**
 * @param {string} secret A token or an API key. The user need not know which.
 * @returns {Promise<boolean>} Whether the server took it.
 */
export async function signIn(secret) {
  const fitsInHeader = /^[ -~]+$/.test(secret);
  for (const credentials of fitsInHeader ? [{ Authorization: `Bearer ${secret}` }, { "X-API-Key": secret }] : []) {
    if ((await api("session", { credentials })).admitted) {
      sessionStorage.setItem(CREDENTIALS, JSON.stringify(credentials));
      return true;
    }
  }
  return false;
}

/** Forgets the credentials, and any text that was typed and not sent. */
export function signOut() {
  sessionStorage.clear();
}

/** @param {() => void} listener Called when the server no longer takes the credentials. */
export function whenSignedOut(listener) {
  onSignedOut = listener;
}
