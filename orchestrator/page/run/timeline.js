// A run's timeline: a bar for each step, and under it all that happened, with each exact prompt.

import { api, runPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { backendName, duration, moment } from "../lib/format.js";
import { words } from "../lib/language.js";
import { problem } from "../lib/notices.js";
import { prose } from "../lib/prose.js";
import { stateBadge, stateName, stateTone } from "./state.js";

const REFRESH_MS = 1000;

const say = words({
  steps: ["Steps", "ステップ"],
  total: [(time) => `${time} of work, not counting waits`, (time) => `実行時間 ${time}（待ち時間を除く）`],
  events: ["What happened", "経過"],
  hint: ["Open a step to read the exact prompt that it was sent.", "ステップを開くと、送信したプロンプトをそのまま確認できます。"],
  run: [(state) => `Run: ${state}`, (state) => `全体：${state}`],
  prompt: ["The exact prompt", "送信したプロンプト"],
  reply: ["The reply that it was sent", "送信した回答"],
  complaints: ["It was sent back because", "差し戻しの理由"],
  draft: ["Its answer, which was done again", "やり直す前の回答"],
  pass: [(number) => `draft ${number}`, (number) => `第 ${number} 稿`],
});

/**
 * @param {string} run
 * @param {import("./live-run.js").LiveRun} live
 * @param {AbortSignal} signal
 * @returns {HTMLElement} It fills itself, and keeps up with the run.
 */
export function timeline(run, live, signal) {
  const [chart, events, trouble] = [h("section", { class: "card stack" }), h("ol", { class: "events" }), h("div")];
  /** Rows that have not changed stay, so that an open prompt stays open and in place. */
  const rows = new Map();
  const draw = (story) => {
    fill(chart, bars(story, (round) => reveal(rows.get(`round ${story.rounds.indexOf(round)}`).element)));
    for (const [key, item, build] of inOrder(story)) {
      const [earlier, json] = [rows.get(key), JSON.stringify(item)];
      if (earlier?.json === json) continue;
      const element = build(item, earlier?.element.querySelector("details")?.open);
      if (earlier) earlier.element.replaceWith(element);
      else events.append(element);
      rows.set(key, { element, json });
    }
  };
  let [isStale, isLoading] = [false, false];
  const refresh = async () => {
    if (!isStale || isLoading) return;
    [isStale, isLoading] = [false, true];
    try {
      draw(await api(runPath(run, "timeline"), { signal }));
      fill(trouble);
    } catch (error) {
      fill(trouble, problem(error, changed));
    }
    isLoading = false;
  };
  const changed = () => {
    isStale = true;
    if (rows.size === 0) refresh();
  };
  const timer = setInterval(refresh, REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  live.addEventListener("steps", changed);
  const heading = h("header", {}, h("h2", {}, say.events), h("p", { class: "small muted" }, say.hint));
  return h("div", { class: "stack" }, trouble, chart, h("section", { class: "card stack" }, heading, events));
}

function* inOrder({ rounds, moments }) {
  for (let index = 0, next = 0; index <= rounds.length; index++) {
    for (; moments[next]?.after === index; next++) yield [`moment ${next}`, moments[next], momentRow];
    if (rounds[index]) yield [`round ${index}`, rounds[index], roundRow];
  }
}

function bars({ rounds, seconds }, onPick) {
  const share = (part) => `${(100 * part) / (seconds || 1)}%`;
  const length = (round) => (round.ended ?? seconds) - round.began;
  const bar = (round) => {
    const label = `${round.title}: ${stateName(round.state)}, ${duration(length(round))}`;
    const style = { "--from": share(round.began), "--length": share(length(round)) };
    return h("button", { class: `bar ${stateTone(round.state)}`, style, title: label, "aria-label": label, onclick: () => onPick(round) });
  };
  const lane = (ofStep) => [
    h("span", {}, ofStep[0].title),
    h("div", { class: "lane" }, ofStep.map(bar)),
    h("span", { class: "muted time" }, duration(ofStep.reduce((sum, round) => sum + length(round), 0))),
  ];
  const steps = [...new Set(rounds.map((round) => round.step))];
  const states = [...new Set(rounds.map((round) => round.state))];
  return [
    h("div", { class: "row apart" }, h("h2", {}, say.steps), h("span", { class: "small muted" }, say.total(duration(seconds)))),
    h("div", { class: "lanes" }, steps.map((step) => lane(rounds.filter((round) => round.step === step)))),
    states.length > 1 && h("div", { class: "row end" }, states.map(stateBadge)),
  ];
}

function reveal(row) {
  row.querySelector("details").open = true;
  row.querySelector("summary").focus();
}

function row(at, tone, ...content) {
  const clock = at && moment(at, { timeStyle: "medium" });
  return h("li", { class: tone }, h("time", { datetime: at, title: at && moment(at) }, clock), h("div", {}, content));
}

function momentRow({ what, at, text }) {
  return row(at, "moment", h("span", { class: "muted" }, say.run(stateName(what))), text && h("p", { class: "said" }, text));
}

function roundRow(round, open) {
  const facts = [round.pass > 1 && say.pass(round.pass), backendName(round.backend), round.ended !== null && duration(round.ended - round.began)];
  const part = (title, content) => h("div", { class: "stack tight" }, h("h3", {}, title), content);
  return row(round.at, stateTone(round.state),
    h("details", { open },
      h("summary", {},
        h("strong", {}, round.title),
        stateBadge(round.state),
        h("span", { class: "muted" }, facts.filter(Boolean).join(" · "))),
      h("div", { class: "stack" },
        round.error && h("p", { class: "error" }, round.error),
        round.complaints.length > 0 && part(say.complaints, h("ul", {}, round.complaints.map((it) => h("li", {}, it)))),
        part(round.is_reply ? say.reply : say.prompt, h("pre", { tabindex: 0 }, round.prompt)),
        round.draft && part(say.draft, h("div", { class: "draft", tabindex: 0 }, prose(round.draft))))));
}
