// Example requests, which a click puts into the message box.

import { h } from "../lib/dom.js";
import { lang, langOf, words } from "../lib/language.js";

const MOST_EXAMPLES = 6;

const say = words({ examples: ["Examples", "例"] });

/**
 * @param {{ text: string, onPick?: () => void }[]} examples Those in the page's language are shown, if there are any.
 * @param {ReturnType<typeof import("../lib/composer.js").composer>} box
 * @returns {HTMLElement | false}
 */
export function exampleChips(examples, box) {
  const ours = examples.filter(({ text }) => langOf(text) === lang());
  const chip = ({ text, onPick }) => {
    const onclick = () => {
      box.write(text);
      box.input.focus();
      onPick?.();
    };
    return h("button", { class: "chip", lang: langOf(text), onclick }, text);
  };
  const chips = (ours.length > 0 ? ours : examples).slice(0, MOST_EXAMPLES).map(chip);
  return chips.length > 0 && h("div", { class: "row centre", role: "group", "aria-label": say.examples }, chips);
}
