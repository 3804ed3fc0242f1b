// A trip too wide for its pins: the towns with their days, the moves between them, and the day trips.

import { svg } from "../../lib/dom.js";
import { hue } from "../parts.js";
import { distance, through } from "./projection.js";

const RADIUS = 6;
const MERGE_PIXELS = 12;
const CROWD_PIXELS = 36;
const CALLOUTS = [20, 36, 56, 80];
/** With less room than this for each marker, the names go without their days. */
const PIXELS_PER_MARKER = 16_000;

/**
 * @param {import("../read/plan.js").Day[]} days
 * @param {import("./projection.js").View} view
 * @param {import("./labels.js").Labels} labels
 * @param {import("../words.js").Wording} w
 * @param {(number: number) => void} [onDay]
 */
export function townLayer(days, view, labels, w, onDay) {
  const markers = [];
  const mark = (day, position, name, isOuting) => {
    const spot = view.project(position);
    let marker = markers.find((it) => distance(it.spot, spot) < MERGE_PIXELS);
    if (!marker) markers.push((marker = { spot, isOuting, names: new Set(), numbers: new Set() }));
    if (marker.isOuting !== isOuting) return marker;
    if (name) marker.names.add(name);
    marker.numbers.add(day.number);
    return marker;
  };
  const firstStop = (day) => day.stops.find((stop) => stop.position);
  const placed = days.filter((day) => day.position || firstStop(day));
  const bases = placed.map((day) => mark(day, day.position ?? firstStop(day).position, day.town, false));
  const outings = placed.map((day, index) => {
    const stop = firstStop(day);
    const marker = stop && mark(day, stop.position, stop.area || stop.name, true);
    return marker && marker !== bases[index] &&
      svg("path", { class: "map-outing", style: hue(day.number), d: through([bases[index].spot, marker.spot]) });
  });
  for (const { spot } of markers) labels.occupy(spot, RADIUS);
  labels.avoid(bases.map((base) => base.spot));

  const isRoomy = markers.length * PIXELS_PER_MARKER < view.width * view.height;
  const draw = ({ spot, isOuting, names, numbers }) => {
    const name = [...names].slice(0, 2).join(w.comma) + (names.size > 2 ? "…" : "");
    const [first, lines] = [Math.min(...numbers), [name, w.dayList(ranges(numbers))].filter(Boolean)];
    const look = isOuting ? "map-minor" : "map-town";
    // In a crowd, only a line says which marker a name belongs to.
    const isCrowded = markers.filter((other) => distance(other.spot, spot) < CROWD_PIXELS).length > 2;
    const reaches = isCrowded ? CALLOUTS : [RADIUS, ...CALLOUTS];
    return svg("g", { class: `map-pin${isOuting ? " outing" : ""}`, style: hue(first), onclick: onDay && (() => onDay(first)) },
      svg("title", {}, lines.join(" · ")),
      (isRoomy && labels.beside(spot, reaches, lines, look)) || labels.beside(spot, reaches, lines.slice(0, 1), look),
      svg("circle", { class: "map-reach", cx: spot.x, cy: spot.y, r: 2 * RADIUS }),
      svg("circle", { class: "map-head", cx: spot.x, cy: spot.y, r: isOuting ? RADIUS - 2 : RADIUS }),
    );
  };
  return {
    spots: markers.map((marker) => marker.spot),
    shapes: [svg("path", { class: "map-route map-moves", d: through(bases.map((base) => base.spot)) }), outings, markers.map(draw)],
  };
}

/** `1–3, 7`. */
function ranges(numbers) {
  const starts = [...numbers].filter((number) => !numbers.has(number - 1)).sort((a, b) => a - b);
  const endOf = (number) => (numbers.has(number + 1) ? endOf(number + 1) : number);
  return starts.map((start) => (endOf(start) > start ? `${start}–${endOf(start)}` : start)).join(", ");
}
