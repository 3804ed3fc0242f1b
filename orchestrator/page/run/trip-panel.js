// The agents' cards, with the trip that their data adds up to.

import { fill, h } from "../lib/dom.js";
import { lang, words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { hasTrip, renderTrip } from "../trip/trip.js";
import { exportRun } from "./actions.js";

const say = words({ answers: ["What each agent said", "各エージェントの回答"] });

/**
 * The trip appears once the run is at rest, so that it pushes no card away while that streams. A whole plan
 * goes above the cards. Phrases or a rate alone go below, since the answer to the question comes first.
 * @param {string} run
 * @param {import("./live-run.js").LiveRun} live
 * @returns {HTMLElement[]}
 */
export function cardsWithTrip(run, live) {
  const [above, below, trouble] = [h("div", { class: "trip-panel plan stack" }), h("div", { class: "trip-panel stack" }), h("div")];
  const download = (format) => attempt(trouble, () => exportRun(run, format))();
  live.addEventListener("head", () => {
    const steps = live.steps.filter((step) => step.state === "completed" && !step.picks);
    const trip = live.head.state !== "working" && hasTrip(steps) && renderTrip(steps, { lang: lang(), download });
    const isPlan = trip && steps.some((step) => Array.isArray(step.data.days));
    fill(above, isPlan && [trouble, trip, h("h2", { class: "no-print" }, say.answers)]);
    fill(below, !isPlan && trip);
  });
  return [above, live.cards, below];
}
