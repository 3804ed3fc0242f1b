// The known agents, and adding or removing one.

import { announce } from "../lib/announce.js";
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { words } from "../lib/language.js";
import { attempt, confirmed, notice } from "../lib/notices.js";
import { agentCard } from "./agent-card.js";

const say = words({
  title: ["Agents", "エージェント"],
  lead: ["Any agent that speaks A2A can join, whatever it is written in.", "A2A に対応していれば、どの言語で書かれたエージェントでも参加できます。"],
  address: ["Add an agent by its address", "アドレスでエージェントを追加"],
  preview: ["Preview", "プレビュー"],
  add: ["Add this agent", "このエージェントを追加"],
  added: [(name) => `Added ${name}`, (name) => `${name} を追加しました`],
  cancel: ["Cancel", "キャンセル"],
  chat: ["Chat", "チャット"],
  remove: ["Remove", "削除"],
  sure: [(name) => `Remove ${name}?`, (name) => `${name} を削除しますか？`],
  sureWhy: ["The agent itself keeps running, and your chats with it stay.", "エージェント自体は動き続け、チャットの履歴も残ります。"],
  check: ["Check again", "再確認"],
  checking: ["Checking each agent…", "エージェントを確認しています…"],
  known: ["Known agents", "登録されているエージェント"],
  notYou: ["Only administrators can add or remove agents", "エージェントの追加と削除は管理者のみ行えます"],
  you: [(caller) => `You are ${caller}, who is not in auth.administrators.`, (caller) => `${caller} は auth.administrators に含まれていません。`],
});

/**
 * @param {import("../main.js").Scene} scene
 * @returns {Promise<void>}
 */
export async function agentsView({ main, session, signal }) {
  const [grid, trouble] = [h("div", { class: "agents" }, h("p", { class: "muted" }, say.checking)), h("div")];
  const remove = async (name) => {
    if (!(await confirmed(say.sure(name), say.sureWhy, say.remove))) return;
    await api(`agents?${new URLSearchParams({ name })}`, { method: "DELETE" });
    await load();
  };
  const card = (agent) => agentCard(agent, [
    agent.healthy && h("a", { class: "button", href: `#/chat/${encodeURIComponent(agent.name)}` }, icon("chat"), say.chat),
    session.administrator && agent.source === "registry" &&
      h("button", { class: "button quiet", onclick: attempt(trouble, () => remove(agent.name)) }, say.remove),
  ]);
  const load = async () => fill(grid, (await api("agents", { signal })).map(card));

  document.title = `${say.title} · Caravan`;
  fill(main,
    h("div", { class: "listing wide stack" },
      h("header", {}, h("h1", {}, say.title), h("p", { class: "muted" }, say.lead)),
      session.administrator ? addingForm(load) : notice("plain", say.notYou, say.you(session.caller)),
      h("div", { class: "row apart" },
        h("h2", { class: "eyebrow" }, say.known),
        h("button", { class: "button quiet", onclick: attempt(trouble, load) }, say.check)),
      trouble,
      grid));
  await load();
}

function addingForm(onAdded) {
  const input = h("input", {
    id: "address", class: "field", required: true, inputmode: "url", autocapitalize: "off", spellcheck: "false", placeholder: "localhost:10005",
  });
  const [preview, trouble] = [h("div", { class: "preview" }), h("div")];
  const close = () => {
    fill(preview);
    input.focus();
  };
  const look = async () => {
    const json = { address: input.value.trim() };
    const add = async () => {
      announce(say.added((await api("agents", { json })).name));
      input.value = "";
      close();
      await onAdded();
    };
    fill(preview);
    const agent = await api("agents/preview", { json });
    const actions = [
      h("button", { class: "button primary", onclick: attempt(trouble, add) }, say.add),
      h("button", { class: "button quiet", onclick: close }, say.cancel),
    ];
    fill(preview, agentCard(agent, actions, { isPreview: true }));
    actions[0].focus();
  };
  return h("section", { class: "card stack" },
    h("form", { class: "labelled", onsubmit: attempt(trouble, look) },
      h("label", { for: input.id }, say.address),
      h("div", { class: "inline" }, input, h("button", { class: "button primary" }, say.preview))),
    trouble,
    preview);
}
