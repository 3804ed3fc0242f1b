// What a run's state asks of its user: an answer, a resume, or patience.

import { answer, cancel } from "../lib/a2a.js";
import { announce } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { words } from "../lib/language.js";
import { attempt, notice } from "../lib/notices.js";
import { resumeRun, verbs } from "./actions.js";
import { questionCard } from "./question.js";
import { canResume } from "./state.js";

const say = words({
  stop: ["Stop", "停止"],
  failed: ["The run failed", "実行に失敗しました"],
  rejected: ["The request was declined", "依頼は拒否されました"],
  canceled: ["The run was stopped", "実行を停止しました"],
  interrupted: ["The run was interrupted", "実行が中断されています"],
  kept: ["Finished steps are kept, and resuming goes on from there.", "完了したステップは保存済みです。続きから再開できます。"],
  lost: ["The connection was lost", "接続が切れました"],
  reconnecting: ["Reconnecting. Nothing will be missed.", "再接続しています。回答が失われることはありません。"],
});

/**
 * @param {string} run
 * @param {import("./live-run.js").LiveRun} live
 * @param {{ signal: AbortSignal, refollow: () => void }} view
 * @returns {{ element: HTMLElement, stop: HTMLElement }} The button is shown while the run is at work.
 */
export function runControls(run, live, { signal, refollow }) {
  const [connection, demand, trouble] = [h("div"), h("div"), h("div")];
  // Also after a refusal, whose usual cause is that the run has moved on.
  const act = (work) => work().finally(refollow);
  const stopButton = (kind) =>
    h("button", { type: "button", class: `button ${kind}`, onclick: attempt(trouble, () => act(() => cancel(live.head.task))) },
      icon("stop"), say.stop);
  const stop = stopButton("");
  stop.hidden = true;

  live.addEventListener("connection", () => {
    fill(connection, !live.isConnected && notice("warn", say.lost, say.reconnecting));
    announce(connection.textContent);
  });
  live.addEventListener("head", () => {
    const { state, question, exchanges, error, task } = live.head;
    const focused = document.activeElement;
    stop.hidden = state !== "working";
    if (question) {
      const asker = live.steps.find((step) => step.state === state)?.title ?? "Caravan";
      const number = exchanges.length;
      const onAnswer = (part) => act(() => answer(task, number, part));
      fill(demand, questionCard(question, { run, number, asker, signal, stop: stopButton("quiet"), onAnswer }));
    } else if (canResume(state)) {
      const onclick = attempt(trouble, () => act(() => resumeRun(run)));
      const resume = h("button", { class: "button primary", onclick }, icon("play"), verbs.resume);
      fill(demand, notice(error ? "bad" : "plain", say[state], error ?? say.kept, resume));
    } else {
      fill(demand);
    }
    // Once the rest of the view has changed too.
    queueMicrotask(() => moveFocus(focused, demand));
  });
  return { element: h("div", { class: "controls no-print" }, connection, trouble, demand), stop };
}

/** To a new question, or on from a control that has gone. Keys meant for a text under way must not answer or resume. */
function moveFocus(from, demand) {
  const isTyping = from.matches("textarea, input:not([type=checkbox], [type=radio])") && from.value !== "";
  const question = demand.querySelector(".question");
  if (question) return (isTyping ? question : question.querySelector("input, select, textarea")).focus();
  if (from.checkVisibility()) return;
  const resume = !isTyping && demand.querySelector("button");
  if (resume) return resume.focus();
  const places = [".dock textarea", "main"].map((selector) => document.querySelector(selector));
  places.find((place) => place?.checkVisibility())?.focus({ preventScroll: true });
}
