// One agent's answer, as it streams in.

import { announce } from "../lib/announce.js";
import { fill, h } from "../lib/dom.js";
import { backendName, duration } from "../lib/format.js";
import { words } from "../lib/language.js";
import { Prose } from "../lib/prose.js";
import { fileList } from "./files.js";
import { formElement, formIn } from "./form.js";
import { stateBadge, stateName } from "./state.js";
import { dataTree } from "./tree.js";

/**
 * @typedef {object} Step
 * @property {string} id
 * @property {string} title
 * @property {string} state `unknown` until it starts.
 * @property {?string} backend
 * @property {number} seconds Of its finished rounds.
 * @property {?number} round_seconds Of the round under way.
 * @property {?{ input_tokens: number, output_tokens: number }} usage
 * @property {number} retries
 * @property {number} drafts
 * @property {?string} error
 * @property {boolean} left_out
 * @property {boolean} skipped
 * @property {boolean} picks It hands work out, so its data is not an answer.
 * @property {object} data Its data parts, merged.
 * @property {?unknown[]} data_parts The same unmerged, if there are several.
 * @property {import("./files.js").File[]} files
 */

const say = words({
  tokens: [(sent, got) => `${sent} tokens in, ${got} out`, (sent, got) => `入力 ${sent}・出力 ${got} トークン`],
  retries: [(count) => (count === 1 ? "1 retry" : `${count} retries`), (count) => `再試行 ${count} 回`],
  draft: [(number) => `Draft ${number}`, (number) => `第 ${number} 稿`],
});

export class StepCard {
  element = h("article", { class: "card step" });
  /** @type {Step} */
  step;
  #owner;
  #prose;
  #clock = h("span");
  #note = h("p", { class: "note small muted" });
  #toldAt = 0;

  /** @param {{ run: string, signal: AbortSignal, onForm?: (values: object) => Promise<unknown> }} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /**
   * @param {{ whole: ?Step, text: ?object, note: ?string }} update
   * @param {boolean} isNews Whether it has just happened, and so is to be announced.
   */
  update({ whole, text, note }, isNews) {
    const hasMoved = whole && whole.state !== this.step?.state && whole.state !== "unknown";
    if (whole) this.#draw(whole, Boolean(text));
    const finished = text && this.#prose.grow(text);
    if (note && this.step.state === "working") fill(this.#note, note);
    if (isNews && hasMoved) announce(`${whole.title}: ${stateName(whole.state)}`);
    // After a reconnection the text so far comes again, with the whole step.
    if (isNews && !whole && finished && this.step.state === "working") announce(finished);
  }

  /** Moves the clock of a step that is at work. */
  tick() {
    const { seconds, round_seconds: round, state } = this.step;
    if (state === "working") fill(this.#clock, duration(seconds + round + (performance.now() - this.#toldAt) / 1000));
  }

  /** Shows that nobody is at work on it, although it never ended. */
  interrupt() {
    if (this.step.state !== "working") return;
    this.element.querySelector(".badge").replaceWith(stateBadge("interrupted"));
    this.element.setAttribute("aria-busy", false);
    fill(this.#clock);
  }

  #draw(step, hasText) {
    [this.step, this.#prose, this.#toldAt] = [step, new Prose(), performance.now()];
    const { title, state, backend, usage, retries, drafts, data } = step;
    const { run, onForm } = this.#owner;
    const parts = step.data_parts ?? (Object.keys(data).length > 0 ? [data] : []);
    const drawPart = (part, index) => {
      const form = state === "completed" && onForm && formIn(part);
      return form ? formElement(form, `step.${run}.${step.id}.${index}`, onForm) : dataTree(part, !hasText);
    };
    const facts = [
      this.#clock,
      backendName(backend),
      usage && say.tokens(usage.input_tokens.toLocaleString(), usage.output_tokens.toLocaleString()),
      retries > 0 && say.retries(retries),
      drafts > 0 && say.draft(drafts + 1),
    ];
    fill(this.#note);
    fill(this.#clock, !["unknown", "working"].includes(state) && duration(step.seconds));
    fill(this.element,
      h("header", {},
        h("h3", {}, title || step.id),
        stateBadge(step.left_out ? "left-out" : state),
        h("ul", { class: "facts" }, facts.map((fact) => fact && h("li", {}, fact)))),
      h("div", { class: "answer" },
        this.#prose.element,
        this.#note,
        step.error && h("p", { class: "error small" }, step.error),
        fileList(step.files, { ...this.#owner, step: step.id }),
        parts.map(drawPart)));
    this.element.hidden = step.skipped || (step.picks && state === "completed" && !hasText);
    this.element.dataset.state = state;
    this.element.setAttribute("aria-label", title || step.id);
    this.element.setAttribute("aria-busy", state === "working");
  }
}
