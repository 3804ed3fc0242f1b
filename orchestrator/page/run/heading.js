// The top of a run's view: what was asked, its state, its tabs, and what can be done with it.

import { fill, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { langOf, words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { describeWorkflow } from "../lib/workflows.js";
import { deleteRun, exportRun, runAddress, verbs } from "./actions.js";
import { stateBadge } from "./state.js";

const LONG_PROMPT = 90;

const say = words({
  answers: ["Answers", "回答"],
  timeline: ["Timeline", "タイムライン"],
  views: ["Views of this run", "この実行の表示"],
  download: [(format) => `Download as ${format}`, (format) => `${format} でダウンロード`],
});

/**
 * @param {import("./actions.js").RunEntry} entry
 * @param {import("./live-run.js").LiveRun} live
 * @param {boolean} isTimeline
 * @returns {HTMLElement}
 */
export function runHeading(entry, live, isTimeline) {
  const { run, agent, workflow } = entry;
  const [title, state, trouble] = [h("h1"), h("span", { class: "run-state row" }), h("div")];
  const tool = (label, work, ...content) =>
    h("button", { class: "button quiet", "aria-label": label, title: label, onclick: attempt(trouble, work) }, content);
  const download = (format, name) => tool(say.download(name), () => exportRun(run, format), icon("download"), h("span", {}, name));
  const remove = tool(verbs.delete, async () => (await deleteRun(entry)) && location.replace("#/runs"), icon("bin"));
  const tab = (label, path, isCurrent) => h("a", { href: runAddress(run) + path, "aria-current": isCurrent && "page" }, label);

  const draw = (head) => {
    const text = agent ?? head.prompt;
    fill(title, text);
    Object.assign(title, { lang: langOf(text), className: text.length > LONG_PROMPT ? "long" : "" });
    fill(state, stateBadge(head.state));
    remove.hidden = head.state === "working";
    document.title = `${text.slice(0, LONG_PROMPT)} · Caravan`;
  };
  draw(entry);
  live.addEventListener("head", () => draw(live.head));
  return h("header", { class: "run-heading stack tight" },
    h("div", { class: "row apart" },
      title,
      h("div", { class: "row small muted no-print" },
        state,
        [workflow && describeWorkflow({ name: workflow }).title, moment(entry.started)].filter(Boolean).join(" · "))),
    h("div", { class: "tabs no-print" },
      h("nav", { "aria-label": say.views }, tab(say.answers, "", !isTimeline), tab(say.timeline, "/timeline", isTimeline)),
      h("div", { class: "tools" }, h("span", { class: "exports" }, download("md", "Markdown"), download("json", "JSON")), remove)),
    trouble);
}
