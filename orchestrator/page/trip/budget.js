// The estimate as a bar against the stated budget, and as a table.

import { h } from "../lib/dom.js";
import { badge, footnote, hue, notice, section } from "./parts.js";

/**
 * @param {import("./read/plan.js").Budget} budget
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement}
 */
export function budgetSection(budget, w) {
  const style = w.styles.get(budget.style);
  return section("budget", [w.budget, style && badge(style)],
    h("p", { class: "trip-figure" }, budget.total.home.map((end) => w.sum(end, budget.currency)).join(` ${w.dash} `)),
    bar(budget, w),
    budget.limit > 0 && verdict(budget, w),
    table(budget, w),
    footnote(w.barKey, w.space, w.estimate, w.space, budget.isLevelAssumed && w.levelAssumed),
  );
}

// Worked out from the figures shown, so that it cannot disagree with them.
function verdict({ total: { home: [low, high] }, limit, currency }, w) {
  if (high <= limit) return notice(w.within(w.sum(limit - high, currency)), "good");
  return low <= limit ? notice(w.tight) : notice(w.over(w.sum(low - limit, currency)), "bad");
}

function bar({ total: { home: [low, high] }, lines, limit = 0, currency }, w) {
  const share = (amount) => `${(100 * amount) / (Math.max(high, limit) || 1)}%`;
  const parts = lines.length ? lines.map((line) => line.home[0]) : [low];
  const side = limit > high / 2 ? "before" : "after";
  return h("div", { class: "trip-bar" },
    h("div", { class: "trip-track", "aria-hidden": "true" },
      h("span", { class: "trip-low", style: { width: share(low) } },
        parts.map((amount, index) => h("span", { style: { ...hue(index + 1), "flex-grow": amount } }))),
      h("span", { class: "trip-high", style: { width: share(high - low) } }),
    ),
    limit > 0 && h("p", { class: `trip-limit ${side}`, style: { "--at": share(limit) } }, w.limit(w.sum(limit, currency))),
  );
}

function table({ currency, local, lines, total }, w) {
  const range = (ends) => h("td", {}, ends?.map((end, index) => [index > 0 && [w.dash, h("wbr")], w.number(end)]));
  const row = (label, cost) => h("tr", {}, h("th", { scope: "row" }, label), range(cost.home), local && range(cost.local));
  const key = (index) => h("span", { class: "trip-key", style: hue(index + 1) });
  return h("table", {},
    h("thead", {}, h("tr", {}, [w.item, currency, local].filter(Boolean).map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, lines.map((line, index) => row([key(index), w.costs.get(line.item) ?? line.item], line))),
    h("tfoot", {}, row(w.total, total)),
  );
}
