// A box to write a message in. Enter sends, and what is not sent outlives a reload.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./language.js";
import { attempt } from "./notices.js";

/** Safari ends a composition before the Enter that confirmed it, which then has only this code. */
const IME_KEY_CODE = 229;

const say = words({ send: ["Send", "送信"] });

/**
 * @param {object} options
 * @param {string} options.key Names the draft.
 * @param {string} options.label
 * @param {string} [options.placeholder]
 * @param {string} [options.verb] On the button.
 * @param {(text: string) => Promise<unknown>} options.onSend
 * @returns {{ element: HTMLElement, input: HTMLTextAreaElement, button: HTMLButtonElement, write: (text: string) => void }}
 *   Nothing is sent while the button is hidden.
 */
export function composer({ key, label, placeholder = label, verb = say.send, onSend }) {
  const draft = `caravan.draft.${key}`;
  const input = h("textarea", { rows: 1, "aria-label": label, placeholder, enterkeyhint: "send" });
  const button = h("button", { class: "button primary" }, icon("send"), h("span", {}, verb));
  const trouble = h("div");
  const write = (text) => sessionStorage.setItem(draft, (input.value = text));
  const onsubmit = attempt(trouble, async () => {
    const text = input.value.trim();
    if (!text || button.hidden) return input.focus();
    await onSend(text);
    // More may have been typed meanwhile.
    write((sessionStorage.getItem(draft) ?? "").replace(text, "").trimStart());
  });
  const form = h("form", { class: "composer", onsubmit }, input, button);

  input.value = sessionStorage.getItem(draft) ?? "";
  input.addEventListener("input", () => sessionStorage.setItem(draft, input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    form.requestSubmit(button);
  });
  return { element: h("div", { class: "stack tight" }, form, trouble), input, button, write };
}
