// Converts both ways at the rate in the data. A table of prices serves on paper too.

import { h } from "../lib/dom.js";
import { readAmount } from "./amount.js";
import { footnote, section } from "./parts.js";
import { sourceLine } from "./sources.js";

/** Markets close for long weekends, so a rate this old is still the latest. */
const FRESH_MS = 6 * 24 * 60 * 60 * 1000;
const MULTIPLES = [1, 2, 5, 10, 20, 50, 100, 200];

/**
 * @param {import("./read/answers.js").Rate} quote
 * @param {import("./words.js").Wording} w
 * @returns {HTMLElement}
 */
export function converterSection(quote, w) {
  const { local, home, rate, date } = quote;
  const [one, other, worth] = rate >= 1 ? [local, home, rate] : [home, local, 1 / rate];
  const isStale = !date || Date.now() - date > FRESH_MS;
  return section("money", w.money,
    h("p", { class: "trip-figure" }, `1 ${one} = ${w.number(worth, { maximumSignificantDigits: worth < 1e4 ? 4 : 6 })} ${other}`),
    fields(quote, w),
    prices(quote, w),
    h("footer", {},
      footnote(date ? w.rateOf(w.longDate(date)) : w.undated, w.space, isStale && h("strong", { class: "trip-caution" }, w.stale)),
      sourceLine([quote], w),
    ),
  );
}

function fields({ local, home, rate, asked }, w) {
  const complaint = h("p", { class: "trip-complaint", role: "status" });
  const sides = [[local, rate], [home, 1 / rate]].map(([currency, factor], index) => ({
    currency,
    factor,
    input: h("input", { inputmode: "decimal", autocomplete: "off", maxlength: 30, oninput: () => convert(index) }),
  }));

  function convert(index) {
    const [from, to] = [sides[index], sides[1 - index]];
    const amount = readAmount(from.input.value, decimalsOf(from.currency));
    const isWrong = amount === undefined && from.input.value.trim() !== "";
    to.input.value = amount === undefined ? "" : written(amount * from.factor, to.currency, w);
    to.input.ariaInvalid = "false";
    from.input.ariaInvalid = String(isWrong);
    complaint.textContent = isWrong ? w.notAmount : "";
  }
  const first = asked?.currency === home ? 1 : 0;
  sides[first].input.value = w.number(asked?.amount ?? 10 * smallSum({ home, rate }));
  convert(first);

  const field = ({ currency, input }) =>
    h("label", {}, h("span", {}, h("strong", {}, currency), " ", w.currencyName(currency)), input);
  return h("div", { class: "trip-fields no-print" }, sides.map(field), complaint);
}

function prices(quote, w) {
  const { local, home, rate } = quote;
  const price = (amount) =>
    h("div", {}, h("dt", {}, `${w.number(amount)} ${local}`), h("dd", {}, `${written(amount * rate, home, w)} ${home}`));
  return h("dl", { class: "trip-prices" }, MULTIPLES.map((times) => price(times * smallSum(quote))));
}

/** A round local sum that buys little. A home currency with no cents is taken to have small units. */
const smallSum = ({ home, rate }) => Math.max(1, 10 ** Math.floor(Math.log10((decimalsOf(home) ? 2 : 300) / rate)));

const decimalsOf = (currency) => new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits;

function written(amount, currency, w) {
  const decimals = decimalsOf(currency);
  return w.number(amount, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}
