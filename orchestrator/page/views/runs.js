// The caller's runs, newest first, a page at a time.

import { announce } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { langOf, words } from "../lib/language.js";
import { attempt, emptyState } from "../lib/notices.js";
import { describeWorkflow } from "../lib/workflows.js";
import { deleteRun, resumeRun, runAddress, verbs } from "../run/actions.js";
import { canResume, stateBadge } from "../run/state.js";

const say = words({
  title: ["Runs", "履歴"],
  kept: ["Every plan and chat is kept until you delete it.", "プランとチャットは、削除するまで保存されます。"],
  forgotten: ["This server keeps runs in memory, so they end with it.", "このサーバーは履歴をメモリに置くため、停止すると消えます。"],
  none: ["No runs yet", "履歴はまだありません"],
  noneWhy: ["Plan a trip or chat with an agent, and it will be here.", "旅を計画したりエージェントと話したりすると、ここに並びます。"],
  plan: ["Plan a trip", "旅を計画する"],
  more: ["Show older runs", "さらに表示"],
  chat: [(agent) => `Chat with ${agent}`, (agent) => `${agent} とのチャット`],
  deleted: ["Deleted", "削除しました"],
});

/**
 * @param {import("../main.js").Scene} scene
 * @returns {Promise<void>}
 */
export async function runsView({ main, session, signal, reload }) {
  const [list, trouble] = [h("ul", { class: "card runs" }), h("div")];
  const row = (entry) => {
    const resume = async () => {
      await resumeRun(entry.run);
      location.assign(runAddress(entry.run));
    };
    const remove = async () => {
      if (!(await deleteRun(entry))) return;
      (element.nextSibling ?? element.previousSibling)?.querySelector("a").focus();
      element.remove();
      announce(say.deleted);
      if (!list.firstChild) reload();
    };
    const element = runRow(entry, [
      canResume(entry.state) && h("button", { class: "button", onclick: attempt(trouble, resume) }, verbs.resume),
      h("button", {
        class: "button quiet square",
        "aria-label": `${verbs.delete}: ${entry.prompt}`,
        title: verbs.delete,
        disabled: entry.state === "working",
        onclick: attempt(trouble, remove),
      }, icon("bin")),
    ]);
    return element;
  };
  let before;
  const load = async () => {
    const { runs, next } = await api(before ? `runs?${new URLSearchParams({ before })}` : "runs", { signal });
    list.append(...runs.map(row));
    [before, more.hidden] = [next, !next];
  };
  const more = h("button", { class: "button", onclick: attempt(trouble, load) }, say.more);

  document.title = `${say.title} · Caravan`;
  await load();
  fill(main,
    h("div", { class: "listing stack" },
      h("header", {}, h("h1", {}, say.title), h("p", { class: "muted" }, session.forgetful ? say.forgotten : say.kept)),
      trouble,
      list.firstChild || before ? list : emptyState(say.none, say.noneWhy, h("a", { class: "button primary", href: "#/" }, say.plan)),
      h("div", { class: "row centre" }, more)));
}

/**
 * @param {import("../run/actions.js").RunEntry} entry
 * @param {import("../lib/dom.js").Child} [actions]
 * @returns {HTMLElement}
 */
export function runRow({ run, prompt, state, started, workflow, agent }, actions) {
  const kind = agent ? say.chat(agent) : workflow && describeWorkflow({ name: workflow }).title;
  return h("li", {},
    h("a", { href: runAddress(run) },
      h("strong", { lang: langOf(prompt) }, prompt),
      h("span", { class: "small muted" }, [moment(started), kind].filter(Boolean).join(" · "))),
    h("div", { class: "row" }, stateBadge(state), actions));
}
