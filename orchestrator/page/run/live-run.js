// A run as the server tells it, kept up to date: its state, and a card for each step.

import { announce } from "../lib/announce.js";
import { h } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { StepCard } from "./step-card.js";
import { stateName } from "./state.js";

/**
 * @typedef {object} Head
 * @property {string} task The run's latest, which answers and cancels go to.
 * @property {string} state
 * @property {string} prompt
 * @property {?object} question
 * @property {object[]} exchanges
 * @property {?string} error
 */

const TICK_MS = 100;

/** Fires `head` and `steps` when those change, `text` on any update, and `connection`. */
export class LiveRun extends EventTarget {
  /** @type {Head} */
  head;
  isConnected = true;
  cards = h("div", { class: "steps stack" });
  #byStep = new Map();
  #owner;
  #following = new AbortController();

  /** @param {ConstructorParameters<typeof StepCard>[0]} owner */
  constructor(owner) {
    super();
    this.#owner = owner;
  }

  /** @returns {import("./step-card.js").Step[]} */
  get steps() {
    return [...this.#byStep.values()].map((card) => card.step);
  }

  /**
   * Follows the run until it is finished or waiting, in place of any earlier call.
   * @param {{ once?: boolean }} [options] `once` takes only the run as it stands.
   * @returns {Promise<void>}
   */
  async follow({ once = false } = {}) {
    this.#following.abort();
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#owner.signal, this.#following.signal]);
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    const onUpdate = (update) => {
      this.#apply(update);
      return !once && ["working", "interrupted"].includes(this.head.state);
    };
    const onConnection = (isConnected) => {
      if (isConnected === this.isConnected) return;
      this.isConnected = isConnected;
      this.dispatchEvent(new Event("connection"));
    };
    signal.addEventListener("abort", () => clearInterval(ticking));
    await follow(this.#owner.run, { signal, onUpdate, onConnection }).finally(() => clearInterval(ticking));
  }

  #apply({ head, steps }) {
    const before = this.head;
    for (const update of steps) {
      if (!this.#byStep.has(update.id)) {
        this.#byStep.set(update.id, new StepCard(this.#owner));
        this.cards.append(this.#byStep.get(update.id).element);
      }
      this.#byStep.get(update.id).update(update, Boolean(before));
    }
    this.head = head ?? before;
    this.cards.dataset.state = this.head.state;
    if (this.head.state === "interrupted") this.#byStep.forEach((card) => card.interrupt());
    // An unchanged question keeps what the user has typed into it.
    if (head && JSON.stringify(head) !== JSON.stringify(before)) {
      if (before) announce(stateName(head.state));
      this.dispatchEvent(new Event("head"));
    }
    if (head || steps.some((update) => update.whole)) this.dispatchEvent(new Event("steps"));
    this.dispatchEvent(new Event("text"));
  }

  #tick() {
    if (this.head?.state === "working" && this.isConnected) this.#byStep.forEach((card) => card.tick());
  }
}
