// The trip view's words, and how it writes numbers, dates and names.

import { words } from "../lib/language.js";

/** @typedef {ReturnType<typeof wording>} Wording */

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const WORDS = {
  trip: ["Your trip", "旅のしおり"],
  travellers: [(count) => counted(count, "traveller"), (count) => `${count}名`],
  nights: [(count) => counted(count, "night"), (count) => `${count}泊`],
  assumed: [(items) => `Assumed: ${items.join("; ")}.`, (items) => `前提：${items.join("、")}`],
  cut: ["This plan is too long to show whole. The JSON download has all of it.", "長すぎるため一部を省いています。全体は JSON に入っています。"],
  save: ["Download or print", "保存と印刷"],
  download: [(name) => `Download: ${name}`, (name) => `ダウンロード：${name}`],
  calendar: ["Calendar", "カレンダー"],
  print: ["Print", "印刷"],

  days: ["Days", "日程"],
  allDays: ["Whole trip", "全日程"],
  day: [(number) => `Day ${number}`, (number) => `${number}日目`],
  dayList: [(list) => `${/\D/.test(list) ? "Days" : "Day"} ${list}`, (list) => `${list.replaceAll("–", "〜").replaceAll(", ", "・")}日目`],
  dayTrip: ["Day trip", "日帰り"],
  journey: [(from, byAir) => `${byAir ? "Fly" : "Travel"} from ${from}`, (from, byAir) => `${from}から${byAir ? "飛行機で" : ""}移動`],
  straight: [(km) => `${km} km in a straight line`, (km) => `直線で約${km}km`],
  roughly: [(time) => `roughly ${time}`, (time) => `${time}ほど`],
  hours: [(count) => `${count} h `, (count) => `${count}時間`],
  minutes: [(count) => `${count} min`, (count) => `${count}分`],
  freeTime: ["Free time", "自由行動"],
  eat: ["Eat", "食事"],
  top: ["Must-see", "必見"],
  timesAreRough: ["Times are rough: check opening hours and closing days.", "時刻は目安です。営業時間と休みは事前にご確認ください。"],
  asOf: [(day) => `as of ${day}`, (day) => `${day}時点`],
  translated: ["Machine-translated", "AI訳"],
  rough: ["Rough position", "おおよその位置"],
  unmapped: ["Not on the map", "位置情報なし"],
  againstDiet: ["May not suit your diet", "食事の条件に合わない名物あり"],
  streetMap: ["Street map", "詳しい地図"],

  map: [(subject) => `Map: ${subject}`, (subject) => `地図：${subject}`],
  showOnMap: [(name) => `Show on the map: ${name}`, (name) => `地図で見る：${name}`],
  straightLines: ["Lines show order, not roads.", "線は回る順番で、道順ではありません。"],
  atCentre: ["at the centre", "（中央）"],

  stay: ["Where to stay", "宿泊"],
  practical: ["Good to know", "基本情報"],
  moreTime: ["With more time", "時間があれば"],
  fromMemory: ["From a model's memory", "AIモデルが記憶から挙げた場所"],

  budget: ["Budget", "予算の目安"],
  item: ["Item", "項目"],
  total: ["Total", "合計"],
  costs: [
    new Map([["lodging", "Lodging"], ["food", "Food"], ["local-transport", "Local transport"], ["sights", "Sights"], ["moves", "Between towns"]]),
    new Map([["lodging", "宿泊"], ["food", "食事"], ["local-transport", "現地の交通"], ["sights", "入場料など"], ["moves", "都市間の移動"]]),
  ],
  styles: [
    new Map([["shoestring", "Shoestring"], ["budget", "Low-cost"], ["mid-range", "Mid-range"], ["splurge", "High-end"]]),
    new Map([["shoestring", "節約旅行"], ["budget", "手頃"], ["mid-range", "中級"], ["splurge", "高級"]]),
  ],
  limit: [(sum) => `Your budget ${sum}`, (sum) => `ご予算 ${sum}`],
  within: [(spare) => `Fits your budget, with at least ${spare} to spare.`, (spare) => `ご予算に収まり、${spare}以上残ります。`],
  tight: ["Fits your budget only if you spend carefully.", "節約すれば、ご予算に収まります。"],
  over: [(short) => `Over your budget by at least ${short}.`, (short) => `ご予算を${short}以上超えます。`],
  barKey: ["Solid is the low estimate; hatched, up to the high one.", "塗りは下限の内訳、斜線は上限までの幅です。"],
  estimate: [
    "An estimate for the whole party, without travel there and back, visas, insurance, tours or shopping.",
    "全員分の概算です。現地までの往復、ビザ、保険、ツアー、買い物は含みません。",
  ],
  levelAssumed: ["Local prices are not known, so middling ones are assumed.", "物価のデータがないため、中程度と仮定しています。"],

  money: ["Money", "通貨の換算"],
  notAmount: ["Type an amount, such as 1,500 or 12.50.", "1,500 や 12.50 のように金額を入力してください。"],
  rateOf: [(day) => `Rate of ${day}.`, (day) => `${day}のレートです。`],
  undated: ["This rate has no date.", "日付のないレートです。"],
  stale: ["Check it before you change money.", "両替の前に最新のレートをご確認ください。"],

  phrases: [(language) => (language ? `${language} phrases` : "Phrases"), (language) => `旅の${language || "会話"}`],
  food: [(country) => (country ? `What to eat: ${country}` : "What to eat"), (country) => `${country && `${country}で`}食べたいもの`],
  eateries: ["Where to eat", "食べる場所"],

  source: ["Source: ", "出典："],
  unverified: ["Unverified", "未確認"],
  noSource: ["Unverified: no source", "未確認（出典なし）"],
  guide: ["model-written guide", "内蔵ガイド（AI執筆）"],
  space: [" ", ""],
  comma: [", ", "、"],
  dash: ["–", "〜"],
};

/** @param {"en" | "ja"} lang */
export function wording(lang) {
  const said = words(WORDS, lang);
  const dates = (options) => new Intl.DateTimeFormat(lang, { timeZone: "UTC", ...options });
  const [short, long] = [dates({ month: "short", day: "numeric", weekday: "short" }), dates({ dateStyle: "long" })];
  const nameOf = (type, code) => (code && new Intl.DisplayNames(lang, { type, fallback: "none" }).of(code)) || "";
  return {
    ...said,
    lang,
    shortDate: (date) => short.format(date),
    longDate: (date) => long.format(date),
    dateRange: (first, last) => (lang === "ja" && first < last ? `${long.format(first)}〜${short.format(last)}` : long.formatRange(first, last)),
    number: (value, options) => value.toLocaleString(lang, options),
    sum: (value, currency, options) =>
      value.toLocaleString(lang, { style: "currency", currency, trailingZeroDisplay: "stripIfInteger", ...options }),
    duration(length) {
      const [hours, minutes] = [Math.floor(Math.round(length) / 60), Math.round(length) % 60];
      return `${hours ? said.hours(hours) : ""}${minutes ? said.minutes(minutes) : ""}`.trim();
    },
    currencyName: (code) => nameOf("currency", code),
    countryName: (code) => nameOf("region", code),
    languageName: (tag) => nameOf("language", tag && new Intl.Locale(tag).baseName),
  };
}
