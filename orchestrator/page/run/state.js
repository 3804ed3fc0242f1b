// The states of runs and steps, in words and colours.

import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";

const NAMES = words({
  unknown: ["Up next", "待機中"],
  submitted: ["Submitted", "受付"],
  working: ["Working", "実行中"],
  "input-required": ["Needs your answer", "回答待ち"],
  "auth-required": ["Needs authorisation", "認証待ち"],
  completed: ["Done", "完了"],
  canceled: ["Stopped", "停止"],
  failed: ["Failed", "失敗"],
  rejected: ["Declined", "拒否"],
  interrupted: ["Interrupted", "中断"],
  resumed: ["Resumed", "再開"],
  recovered: ["Taken over", "引き継ぎ"],
  "left-out": ["Left out", "省略"],
  "sent-back": ["Sent back", "差し戻し"],
  redone: ["Done again later", "のちに再実行"],
});

const TONES = {
  working: "accent",
  completed: "good",
  failed: "bad",
  rejected: "bad",
  "input-required": "warn",
  "auth-required": "warn",
  interrupted: "warn",
  "left-out": "warn",
  "sent-back": "warn",
};

/** @type {(state: string) => string} */
export const stateName = (state) => NAMES[state] ?? state;

/** @type {(state: string) => string} The class that colours it. */
export const stateTone = (state) => TONES[state] ?? "";

/** @type {(state: string) => boolean} */
export const canResume = (state) => ["failed", "rejected", "canceled", "interrupted"].includes(state);

/**
 * @param {string} state
 * @returns {HTMLElement}
 */
export function stateBadge(state) {
  const dot = h("span", { class: state === "working" ? "dot pulse" : "dot" });
  return h("span", { class: `badge ${stateTone(state)}` }, dot, stateName(state));
}
