// Asks for a token or a key, on a server that wants one.

import { signIn } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { attempt, notice } from "../lib/notices.js";

const say = words({
  title: ["Sign in", "サインイン"],
  lead: ["Ask whoever runs this server for a token or a key.", "トークンまたはキーは、このサーバーの管理者から受け取ってください。"],
  secret: ["Token or API key", "トークンまたは API キー"],
  kept: ["It is kept in this tab only, until you close it.", "このタブを閉じるまで、このタブにだけ保存されます。"],
  wrong: ["The server does not know that token or key", "このトークンまたはキーは使えません"],
});

/** @param {import("../main.js").Scene} scene */
export function signInView({ main, reload }) {
  const input = h("input", { id: "secret", class: "field", type: "password", autocomplete: "current-password", required: true });
  const trouble = h("div");
  const enter = async () => ((await signIn(input.value.trim())) ? reload() : fill(trouble, notice("bad", say.wrong)));
  fill(main,
    h("form", { class: "card sign-in stack", onsubmit: attempt(trouble, enter) },
      h("header", { class: "stack tight" }, h("h1", {}, say.title), h("p", { class: "muted" }, say.lead)),
      h("div", { class: "labelled" }, h("label", { for: input.id }, say.secret), input, h("p", { class: "small muted" }, say.kept)),
      trouble,
      h("button", { class: "button primary" }, say.title)));
  input.focus();
}
