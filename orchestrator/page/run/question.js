// An agent's question with the way to answer it, and the questions that have been answered.

import { composer } from "../lib/composer.js";
import { h } from "../lib/dom.js";
import { langOf, words } from "../lib/language.js";
import { prose } from "../lib/prose.js";
import { fileList } from "./files.js";
import { formElement, formIn } from "./form.js";
import { dataTree } from "./tree.js";

const say = words({
  asks: [(who) => `A question from “${who}”`, (who) => `「${who}」からの質問`],
  answer: ["Your answer", "回答を入力"],
  reply: ["Reply", "回答する"],
  inWords: ["Answer in words instead", "文章で回答する"],
});

/**
 * @param {{ html: string, data: unknown[], files: import("./files.js").File[] }} question
 * @param {object} context
 * @param {string} context.run
 * @param {number} context.number How many of the run's questions came before it.
 * @param {string} context.asker
 * @param {AbortSignal} context.signal
 * @param {HTMLElement} context.stop The button that ends the run without an answer.
 * @param {(part: { text: string } | { data: object }) => Promise<unknown>} context.onAnswer
 * @returns {HTMLElement}
 */
export function questionCard({ html, data, files }, { run, number, asker, signal, stop, onAnswer }) {
  const [form, title, key] = [data.find(formIn), say.asks(asker), `answer.${run}.${number}`];
  const box = composer({ key, label: say.answer, verb: say.reply, onSend: (text) => onAnswer({ text }) });
  return h("section", { class: "card question stack", "aria-label": title, tabindex: -1 },
    h("div", { class: "row apart" }, h("h2", {}, title), stop),
    html && prose(html),
    fileList(files, { run, signal }),
    data.filter((it) => it !== form).map((it) => dataTree(it, !html)),
    form && formElement(formIn(form), key, (values) => onAnswer({ data: values })),
    form ? h("details", { class: "fold" }, h("summary", {}, say.inWords), box.element) : box.element);
}

/**
 * @param {{ html: string, reply: string, data: unknown[] }} exchange
 * @returns {HTMLElement}
 */
export function answeredQuestion({ html, reply, data }) {
  const pair = ([name, value]) => [h("dt", {}, name), h("dd", {}, typeof value === "string" ? value : JSON.stringify(value))];
  return h("div", { class: "stack tight" },
    html && h("div", { class: "bubble theirs" }, prose(html)),
    reply && bubble(reply),
    data.map((values) => h("dl", { class: "bubble pairs" }, Object.entries(values ?? {}).map(pair))));
}

/**
 * @param {string} text What the user said.
 * @returns {HTMLElement}
 */
export function bubble(text) {
  return h("p", { class: "bubble", lang: langOf(text) }, text);
}
