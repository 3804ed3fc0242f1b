// The trip, above the agents' cards, for a run that holds one.

import { fill, h } from "../lib/dom.js";
import { lang, words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { hasTrip, renderTrip } from "../trip/trip.js";
import { exportRun } from "./actions.js";

const say = words({ answers: ["What each agent said", "各エージェントの回答"] });

/**
 * It appears once the run is at rest, so that it pushes no card away while that streams.
 * @param {string} run
 * @param {import("./live-run.js").LiveRun} live
 * @returns {HTMLElement}
 */
export function tripPanel(run, live) {
  const [panel, trouble] = [h("div", { class: "trip-panel stack" }), h("div")];
  const download = (format) => attempt(trouble, () => exportRun(run, format))();
  live.addEventListener("head", () => {
    const steps = live.steps.filter((step) => step.state === "completed" && !step.picks);
    const isShown = live.head.state !== "working" && hasTrip(steps);
    fill(panel, isShown && [renderTrip(steps, { lang: lang(), download }), trouble, h("h2", { class: "no-print" }, say.answers)]);
  });
  return panel;
}
