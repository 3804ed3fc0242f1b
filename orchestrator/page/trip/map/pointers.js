// Arrows at the edge of a town's map, towards the day trips that lie beyond it.

import { svg } from "../../lib/dom.js";
import { hue } from "../parts.js";
import { distance } from "./projection.js";

const RADIUS = 10;
const INSET = 22;

/**
 * @param {import("../read/plan.js").Day[]} days Each has a stop with a position.
 * @param {import("./projection.js").View} view
 * @param {import("./labels.js").Labels} labels
 * @param {import("../words.js").Wording} w
 * @param {(number: number) => void} [onDay]
 * @returns {SVGElement[]}
 */
export function pointers(days, view, labels, w, onDay) {
  const centre = { x: view.width / 2, y: view.height / 2 };
  return days.map((day) => {
    const stop = day.stops.find((it) => it.position);
    const target = view.project(stop.position);
    const [dx, dy] = [target.x - centre.x, target.y - centre.y];
    const share = Math.min((centre.x - INSET) / Math.abs(dx), (centre.y - INSET) / Math.abs(dy), 1);
    const at = labels.nearestFree({ x: centre.x + dx * share, y: centre.y + dy * share }, RADIUS);
    labels.occupy(at, RADIUS);
    const km = w.number(distance(centre, target) * view.kmPerPixel, { maximumSignificantDigits: 2 });
    const lines = [stop.area || stop.name, `${w.day(day.number)} · ${km} km`];
    return svg("g", { class: "map-pin", style: hue(day.number), onclick: onDay && (() => onDay(day.number)) },
      svg("title", {}, lines.join(" · ")),
      labels.beside(at, [RADIUS, 3 * RADIUS], lines, ""),
      svg("g", { transform: `translate(${at.x} ${at.y}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})` },
        svg("path", { class: "map-head", d: "M12 0L-9 10L-4 0L-9 -10z" })),
    );
  });
}
