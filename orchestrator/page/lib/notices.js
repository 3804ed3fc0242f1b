// Errors, empty states and confirmations.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./language.js";

/** @typedef {import("./dom.js").Child} Child */

const say = words({
  unreachable: ["Caravan cannot be reached", "Caravan に接続できません"],
  check: ["Check your connection, and that the server is running.", "ネットワークと、サーバーが動いているかを確認してください。"],
  failed: ["That did not work", "うまくいきませんでした"],
  retry: ["Try again", "再試行"],
  cancel: ["Cancel", "キャンセル"],
});

/**
 * @param {"bad" | "warn" | "plain"} tone
 * @param {string} title
 * @param {Child} [detail]
 * @param {...Child} actions
 * @returns {HTMLElement}
 */
export function notice(tone, title, detail, ...actions) {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" && "alert" },
    icon("alert"), h("div", {}, h("strong", {}, title), detail && h("p", {}, detail)), actions);
}

/**
 * @param {Error & { status?: number }} error
 * @param {() => void} [retry]
 * @returns {HTMLElement}
 */
export function problem(error, retry) {
  const again = retry && h("button", { class: "button", onclick: retry }, say.retry);
  return error.status === 0 ? notice("bad", say.unreachable, say.check, again) : notice("bad", say.failed, error.message, again);
}

/**
 * Wraps what a button or a form does, so that it runs once at a time and its error is shown.
 * @param {HTMLElement} place Where the error goes.
 * @param {() => Promise<unknown>} work
 * @returns {(event?: Event) => Promise<void>} A listener.
 */
export function attempt(place, work) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    const control = event?.submitter ?? event?.currentTarget;
    // A disabled button would lose the keyboard's focus.
    const mark = (busy) => control?.setAttribute("aria-disabled", busy);
    mark((isBusy = true));
    fill(place);
    try {
      await work();
    } catch (error) {
      if (error.name === "AbortError") return;
      fill(place, problem(error));
      place.scrollIntoView({ block: "nearest" });
    } finally {
      mark((isBusy = false));
    }
  };
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {...Child} actions
 * @returns {HTMLElement}
 */
export function emptyState(title, detail, ...actions) {
  return h("div", { class: "empty" }, icon("route"), h("h2", {}, title), h("p", { class: "muted" }, detail), actions);
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string} verb
 * @returns {Promise<boolean>} Whether the user agreed.
 */
export function confirmed(title, detail, verb) {
  const choice = (value, label, kind) => h("button", { class: `button ${kind}`, onclick: () => dialog.close(value) }, label);
  const dialog = h("dialog", { class: "card", "aria-label": title },
    h("div", { class: "stack" },
      h("h2", {}, title),
      h("p", { class: "muted" }, detail),
      h("div", { class: "row end" }, choice("", say.cancel, ""), choice("yes", verb, "danger"))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }));
}
