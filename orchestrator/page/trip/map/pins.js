// A pin for each stop and place to eat, each day's route, and the quarters that the stops lie in.

import { svg } from "../../lib/dom.js";
import { hue } from "../parts.js";
import { distance, through } from "./projection.js";

const RADIUS = 11;
const WIDEST_QUARTER_KM_PER_PIXEL = 0.1;

/**
 * A pin that would cover another moves aside, and a line leads to its true place.
 * @param {import("../read/plan.js").Day[]} days
 * @param {import("./projection.js").View} view
 * @param {import("./labels.js").Labels} labels
 * @param {import("../ties.js").Ties} [ties]
 */
export function pinLayer(days, view, labels, ties) {
  const pins = days.flatMap((day) =>
    [...day.stops, ...day.meals]
      .filter((place) => place.position)
      .map((place) => ({ day, place, spot: view.project(place.position) })),
  );
  // Those that can stay put are settled first, so that no moved pin takes their room.
  const settle = (pin, at) => labels.occupy((pin.at = at), RADIUS);
  for (const pin of pins) if (labels.isFree(pin.spot, RADIUS)) settle(pin, pin.spot);
  for (const pin of pins) if (!pin.at) settle(pin, labels.nearestFree(pin.spot, RADIUS + 1));

  const routes = days.map((day) => pins.filter((pin) => pin.day === day && !pin.place.eat).map((pin) => pin.spot));
  routes.forEach((spots) => labels.avoid(spots));
  const rank = ({ place }) => (place.isTop ? 0 : place.eat ? 2 : 1);
  for (const pin of pins.toSorted((a, b) => rank(a) - rank(b))) {
    pin.label = labels.beside(pin.at, [RADIUS, 2.5 * RADIUS], [pin.place.name], pin.place.eat ? "map-minor" : "");
  }
  const route = (spots, index) =>
    spots.length > 1 && svg("path", { class: "map-route", style: hue(days[index].number), d: through(spots) });
  return {
    spots: pins.map((pin) => pin.spot),
    shapes: [quarters(pins, view), routes.map(route), pins.map(leader), pins.map((pin) => drawPin(pin, ties))],
  };
}

function leader({ day, spot, at }) {
  return distance(spot, at) > RADIUS && svg("g", { class: "map-leader", style: hue(day.number) },
    svg("path", { d: through([spot, at]) }),
    svg("circle", { cx: spot.x, cy: spot.y, r: 2 }),
  );
}

function drawPin({ day, place, at: { x, y }, label }, ties) {
  const side = 2 * RADIUS - 2;
  const pin = svg("g", { class: `map-pin${place.eat ? " eat" : ""}`, style: hue(day.number) },
    svg("title", {}, place.name),
    label,
    place.eat
      ? svg("rect", { class: "map-head", x: x - side / 2, y: y - side / 2, width: side, height: side, rx: 5 })
      : svg("circle", { class: "map-head", cx: x, cy: y, r: RADIUS }),
    svg("text", { class: `map-mark${place.mark.length > 2 ? " long" : ""}`, x, y: y + 4 }, place.mark),
  );
  ties?.tie(place, "pin", pin);
  return pin;
}

/** A wash over the stops of one area. */
function quarters(pins, view) {
  const areas = Map.groupBy(pins.filter((pin) => pin.place.area), (pin) => pin.place.area);
  const wash = (members) =>
    svg("path", { class: "map-quarter", style: hue(members[0].day.number), d: `${through(hull(members.map((pin) => pin.spot)))}Z` });
  return view.kmPerPixel < WIDEST_QUARTER_KM_PER_PIXEL && [...areas.values()].map(wash);
}

/** The convex hull, by Andrew's monotone chain. */
function hull(spots) {
  const turnsLeft = (a, b, c) => (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
  const extend = (chain, spot) => {
    while (chain.length > 1 && !turnsLeft(chain.at(-2), chain.at(-1), spot)) chain.pop();
    return [...chain, spot];
  };
  const sorted = spots.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [sorted, sorted.toReversed()].flatMap((side) => side.reduce(extend, []));
}
