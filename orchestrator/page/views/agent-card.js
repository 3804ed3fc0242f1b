// An agent's card, with its skills and health.

import { h } from "../lib/dom.js";
import { backendName } from "../lib/format.js";
import { langOf, words } from "../lib/language.js";

/**
 * @typedef {object} Agent
 * @property {string} name
 * @property {"registry" | "settings" | "inside"} source
 * @property {?string} address Only administrators get this and `error`.
 * @property {?string} error
 * @property {boolean} healthy
 * @property {?string} generation
 * @property {?string} backend
 * @property {string} description
 * @property {{ name: string, description: string, tags: string[] }[]} skills
 */

const say = words({
  healthy: ["Healthy", "正常"],
  down: ["Down", "応答なし"],
  registry: ["Added by an administrator", "管理者が追加"],
  settings: ["From the settings", "設定で指定"],
  inside: ["Inside Caravan", "Caravan 内蔵"],
  skills: [(count) => (count === 1 ? "1 skill" : `${count} skills`), (count) => `スキル ${count} 件`],
});

/**
 * @param {Agent} agent
 * @param {import("../lib/dom.js").Child} actions
 * @param {{ isPreview?: boolean }} [options]
 * @returns {HTMLElement}
 */
export function agentCard({ name, source, address, error, healthy, generation, backend, description, skills }, actions, { isPreview } = {}) {
  const facts = [address ?? say[source], generation && `A2A ${generation}`, backendName(backend)];
  const skill = (it) =>
    h("li", { class: "stack tight" },
      h("p", {}, h("strong", {}, it.name), it.description !== description && [" ", h("span", { class: "muted" }, it.description)]),
      it.tags.length > 0 && h("div", { class: "row tags" }, it.tags.map((tag) => h("span", { class: "badge" }, tag))));
  return h("article", { class: "card agent", "aria-label": name },
    h("div", { class: "stack tight" },
      h("div", { class: "row apart" },
        h("h3", {}, name),
        h("span", { class: healthy ? "badge good" : "badge bad" }, h("span", { class: "dot" }), healthy ? say.healthy : say.down)),
      h("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
      h("p", { class: "small", lang: langOf(description) }, description),
      error && h("p", { class: "error small" }, error),
      skills.length > 0 &&
        h("details", { class: "fold", open: isPreview },
          h("summary", {}, say.skills(skills.length), h("span", { class: "skill-names" }, skills.map((it) => it.name).join(", "))),
          h("ul", { class: "skills stack small" }, skills.map(skill)))),
    h("div", { class: "row" }, actions));
}
