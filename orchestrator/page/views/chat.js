// The start of a chat with one agent.

import { startRun } from "../lib/a2a.js";
import { api } from "../lib/api.js";
import { composer } from "../lib/composer.js";
import { fill, h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { emptyState } from "../lib/notices.js";
import { runAddress } from "../run/actions.js";
import { exampleChips } from "./examples.js";

const say = words({
  title: [(agent) => `Chat with ${agent}`, (agent) => `${agent} と話す`],
  message: [(agent) => `Message ${agent}`, (agent) => `${agent} へのメッセージ`],
  missing: ["There is no such agent", "このエージェントは見つかりません"],
  missingWhy: ["It may have been removed.", "削除された可能性があります。"],
  agents: ["See the agents", "エージェント一覧へ"],
});

/**
 * @param {import("../main.js").Scene} scene
 * @param {string} agent Its name.
 * @returns {Promise<void>}
 */
export async function chatView({ main, signal }, agent) {
  const onSend = async (text) => location.assign(runAddress(await startRun(text, { agent })));
  const box = composer({ key: `chat.${agent}`, label: say.message(agent), onSend });
  const [about, examples] = [h("p", { class: "lead" }), h("div")];
  fill(main, h("div", { class: "opening" }, h("header", {}, h("h1", {}, say.title(agent)), about), box.element, examples));
  document.title = `${say.title(agent)} · Caravan`;
  box.input.focus();

  const card = (await api("agents", { signal })).find((known) => known.name === agent);
  if (!card) return fill(main, emptyState(say.missing, say.missingWhy, h("a", { class: "button", href: "#/agents" }, say.agents)));
  fill(about, card.description);
  fill(examples, exampleChips(card.skills.flatMap((skill) => skill.examples ?? []).map((text) => ({ text })), box));
}
