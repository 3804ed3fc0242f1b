// The frame around every view: navigation, and the switches for language and colours.

import { liveRegion } from "./lib/announce.js";
import { signOut } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { chooseLang, lang, words } from "./lib/language.js";

const THEME = "caravan.theme";

const say = words({
  plan: ["Plan", "プラン"],
  runs: ["Runs", "履歴"],
  agents: ["Agents", "エージェント"],
  menu: ["Main", "メイン"],
  skip: ["Skip to content", "本文へ移動"],
  theme: ["Switch between light and dark", "ライトとダークを切り替える"],
  signOut: [(caller) => `Sign out ${caller}`, (caller) => `${caller} からサインアウト`],
  otherLanguage: ["日本語", "English"],
});

/**
 * @param {string} view The first part of the address.
 * @param {Partial<import("./lib/api.js").Session>} session
 * @param {{ redraw: () => void, restart: () => void }} page
 * @returns {HTMLElement} The empty place for the view.
 */
export function drawShell(view, session, { redraw, restart }) {
  const root = document.documentElement;
  root.lang = lang();
  root.dataset.theme = localStorage.getItem(THEME) ?? "";
  document.title = "Caravan";
  liveRegion.replaceChildren();

  const other = lang() === "ja" ? "en" : "ja";
  const section = { run: "runs", chat: "agents" }[view] ?? (view || "plan");
  const place = (name, href) => h("a", { href, "aria-current": name === section && "page" }, say[name]);
  const tool = (name, label, onclick) =>
    h("button", { class: "button quiet square", "aria-label": label, title: label, onclick }, icon(name));
  const switchLanguage = () => {
    chooseLang(other);
    redraw();
  };
  const leave = () => {
    signOut();
    restart();
  };
  const main = h("main", { tabindex: -1 });
  fill(
    document.body,
    h("button", { class: "button skip no-print", onclick: () => main.focus() }, say.skip),
    h("header", { class: "top no-print" },
      h("a", { class: "brand", href: "#/" }, h("img", { src: new URL("icon.svg", import.meta.url), alt: "" }), "Caravan"),
      session.admitted &&
        h("nav", { "aria-label": say.menu }, place("plan", "#/"), place("runs", "#/runs"), place("agents", "#/agents")),
      h("div", { class: "tools" },
        h("button", { class: "button quiet", lang: other, onclick: switchLanguage }, say.otherLanguage),
        tool("theme", say.theme, switchTheme),
        session.caller && tool("leave", say.signOut(session.caller), leave))),
    main,
    liveRegion,
  );
  return main;
}

/** Switching back to the system's colours follows the system again. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  dataset.theme = next === system ? "" : next;
  localStorage.setItem(THEME, dataset.theme);
}
