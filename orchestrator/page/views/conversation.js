// A run in its conversation: a workflow's answers, a chat with one agent, or the timeline of either.

import { startRun } from "../lib/a2a.js";
import { api, runPath } from "../lib/api.js";
import { composer } from "../lib/composer.js";
import { fill, h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { emptyState, problem } from "../lib/notices.js";
import { runAddress } from "../run/actions.js";
import { runControls } from "../run/controls.js";
import { earlierLinks, earlierTurns } from "../run/earlier.js";
import { runHeading } from "../run/heading.js";
import { LiveRun } from "../run/live-run.js";
import { answeredQuestion, bubble } from "../run/question.js";
import { timeline } from "../run/timeline.js";
import { cardsWithTrip } from "../run/trip-panel.js";

const say = words({
  followUp: ["Follow-up", "追加の依頼"],
  followUpHint: ["Ask for a change, or for more", "変更や追加の希望をどうぞ"],
  message: [(agent) => `Message ${agent}`, (agent) => `${agent} へのメッセージ`],
  latest: ["Go to the latest in this conversation", "この会話の最新へ"],
  missing: ["There is no such run", "この履歴は見つかりません"],
  missingWhy: ["It may have been deleted, or belong to someone else.", "削除されたか、別の利用者のものです。"],
  runs: ["See your runs", "履歴を見る"],
});

/**
 * @param {import("../main.js").Scene} scene
 * @param {string} run
 * @param {string} [tab]
 * @returns {Promise<void>}
 */
export async function runView({ main, session, signal, reload }, run, tab) {
  const missing = () => emptyState(say.missing, say.missingWhy, h("a", { class: "button", href: "#/runs" }, say.runs));
  const fail = (error) => fill(main, error.status === 404 ? missing() : problem(error, reload));
  const entries = await api(runPath(run, "conversation"), { signal }).catch(fail);
  if (!entries) return;
  const index = entries.findIndex((entry) => entry.run === run);
  const [entry, before, latest] = [entries[index], entries.slice(0, index), entries.at(-1)];
  const [isTimeline, isChat] = [tab === "timeline", Boolean(entry.agent)];

  const send = async (text) => location.assign(runAddress(await startRun(text, addressee(entry, session))));
  const onForm = entry === latest ? (values) => send(JSON.stringify(values)) : undefined;
  const live = new LiveRun({ run, signal, onForm });
  const refollow = () => void live.follow().catch(fail);
  const controls = runControls(run, live, { signal, refollow });
  const [prompt, exchanges] = [h("div"), h("div", { class: "stack no-print" })];
  live.addEventListener("head", () => {
    fill(prompt, bubble(live.head.prompt));
    fill(exchanges, live.head.exchanges.map(answeredQuestion));
  });

  const heading = runHeading(entry, live, isTimeline);
  const body = async () => {
    if (isTimeline) return [earlierLinks(before), heading, controls.element, timeline(run, live, signal)];
    if (!isChat) return [earlierLinks(before), heading, exchanges, controls.element, cardsWithTrip(run, live)];
    return [heading, await earlierTurns(before, signal), prompt, exchanges, cardsWithTrip(run, live), controls.element];
  };
  const dock = h("div", { class: "dock no-print" });
  fill(main, h("div", { class: isChat ? "run chat stack" : "run stack" }, await body()), dock);
  if (isTimeline) {
    heading.querySelector(".tools").prepend(controls.stop);
  } else if (entry === latest) {
    const canGoOn = isChat || before.some((earlier) => earlier.state === "completed");
    followUpBox(dock, entry, live, { canGoOn, send, stop: controls.stop });
  } else {
    fill(dock, h("div", { class: "row centre" }, controls.stop, h("a", { class: "button", href: runAddress(latest.run) }, say.latest)));
  }
  if (isChat && !isTimeline) keepAtEnd(live, signal);
  // The run may have been answered or resumed elsewhere meanwhile.
  const isAtRest = () => !["working", "interrupted", "completed"].includes(live.head?.state);
  document.addEventListener("visibilitychange", () => !document.hidden && isAtRest() && refollow(), { signal });
  refollow();
}

/** A follow-up keeps the conversation's workflow by itself, unless no run of it has completed. */
function addressee({ context, served, agent, workflow }, session) {
  if (!served) return { context };
  return { context, agent: agent ?? undefined, workflow: session.workflows.find((it) => it.name === workflow)?.name };
}

function followUpBox(dock, { agent, context }, live, { canGoOn, send, stop }) {
  const labels = agent ? { label: say.message(agent) } : { label: say.followUp, placeholder: say.followUpHint };
  const box = composer({ key: context, ...labels, onSend: send });
  box.button.after(stop);
  fill(dock, box.element);
  if (agent) box.input.focus({ preventScroll: true });
  live.addEventListener("head", () => {
    const { state, question } = live.head;
    box.button.hidden = state === "working";
    dock.hidden = Boolean(question) || !(canGoOn || state === "working" || state === "completed");
  });
}

/** Keeps the end of a chat in sight, unless the user has scrolled up. */
function keepAtEnd(live, signal) {
  let [isAtEnd, lastY] = [true, 0];
  const onScroll = () => {
    isAtEnd = live.cards.getBoundingClientRect().bottom < innerHeight || (isAtEnd && scrollY >= lastY);
    lastY = scrollY;
  };
  const toEnd = () => {
    const plan = document.querySelector(".trip-panel.plan > *:not(:empty)");
    if (!isAtEnd || live.head.question) return;
    if (plan) plan.scrollIntoView();
    else live.cards.scrollIntoView({ block: "end" });
  };
  addEventListener("scroll", onScroll, { signal });
  live.addEventListener("text", toEnd);
  live.cards.addEventListener("load", toEnd, { capture: true });
}
