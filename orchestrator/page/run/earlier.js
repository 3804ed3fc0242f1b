// The runs of a conversation that came before the one on show.

import { fill, h } from "../lib/dom.js";
import { langOf, words } from "../lib/language.js";
import { problem } from "../lib/notices.js";
import { runAddress } from "./actions.js";
import { LiveRun } from "./live-run.js";
import { answeredQuestion, bubble } from "./question.js";

const OPEN_TURNS = 10;

const say = words({
  earlier: ["Earlier in this conversation", "これまでの会話"],
  open: ["Open this run", "この実行を開く"],
});

/**
 * @param {import("./actions.js").RunEntry[]} entries
 * @returns {HTMLElement | false} A link to each.
 */
export function earlierLinks(entries) {
  const item = ({ run, prompt }) => h("li", {}, h("a", { href: runAddress(run), lang: langOf(prompt) }, prompt));
  return entries.length > 0 &&
    h("nav", { class: "earlier small no-print", "aria-label": say.earlier },
      h("span", { class: "muted" }, say.earlier), h("ol", {}, entries.map(item)));
}

/**
 * @param {import("./actions.js").RunEntry[]} entries
 * @param {AbortSignal} signal
 * @returns {Promise<import("../lib/dom.js").Child>} The latest in full, as a chat reads, and links to the rest.
 */
export async function earlierTurns(entries, signal) {
  const turn = async ({ run }) => {
    const [live, element] = [new LiveRun({ run, signal }), h("div", { class: "stack" })];
    live.addEventListener("head", () =>
      fill(element,
        bubble(live.head.prompt),
        live.head.exchanges.map(answeredQuestion),
        live.cards,
        live.head.state !== "completed" && h("a", { class: "small", href: runAddress(run) }, say.open)));
    await live.follow({ once: true }).catch((error) => fill(element, problem(error)));
    return element;
  };
  return [earlierLinks(entries.slice(0, -OPEN_TURNS)), await Promise.all(entries.slice(-OPEN_TURNS).map(turn))];
}
