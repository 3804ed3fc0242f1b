// The A2A calls that start, answer and stop a run: the same that any other client makes.

import { Refusal, request } from "./api.js";
import { chosenLang } from "./language.js";

/** The last message that may not have arrived. Sent again under the same id, even after a reload, it starts nothing twice. */
const UNCONFIRMED = "caravan.unconfirmed";

/**
 * @param {string} text
 * @param {{ workflow?: string, agent?: string, context?: string }} to With a context it is a follow-up.
 * @returns {Promise<string>} The run's id.
 */
export function startRun(text, { workflow, agent, context }) {
  // Until the user picks a language, answers come in that of the request.
  const language = chosenLang() && { lang: chosenLang(), langChosen: true };
  return send({ parts: [{ text }], contextId: context, metadata: { workflow, agent, ...language } });
}

/**
 * @param {string} task The one that waits.
 * @param {number} question Which of the run's questions, since the same words may answer two.
 * @param {{ text: string } | { data: object }} part
 * @returns {Promise<string>}
 */
export function answer(task, question, part) {
  return send({ parts: [part], taskId: task }, question);
}

/**
 * @param {string} task
 * @returns {Promise<unknown>}
 */
export function cancel(task) {
  return call("CancelTask", { id: task });
}

async function send(content, question) {
  const key = fingerprint(JSON.stringify([content, question]));
  const last = JSON.parse(sessionStorage.getItem(UNCONFIRMED));
  const unconfirmed = last?.key === key ? last : { key, id: randomId() };
  sessionStorage.setItem(UNCONFIRMED, JSON.stringify(unconfirmed));
  const message = { ...content, role: "ROLE_USER", messageId: unconfirmed.id };
  const { task } = await call("SendMessage", { message, configuration: { returnImmediately: true, historyLength: 0 } });
  sessionStorage.removeItem(UNCONFIRMED);
  return task.id;
}

async function call(method, params) {
  const response = await request("", { json: { jsonrpc: "2.0", id: 1, method, params } });
  const { result, error } = await response.json();
  if (error) throw new Refusal(400, error.message);
  return result;
}

/** FNV-1a. The message itself is not stored, since a form's may hold a password. */
function fingerprint(text) {
  return [...text].reduce((hash, character) => Math.imul(hash ^ character.codePointAt(0), 0x01000193), 0x811c9dc5);
}

/** `crypto.randomUUID` is missing on plain HTTP beyond localhost. */
function randomId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(16)).join("-");
}
