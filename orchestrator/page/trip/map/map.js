// The map of some days, drawn in pixels so that pins and names keep their size at any width.

import { fill, h, svg } from "../../lib/dom.js";
import { grid, inset, north, scaleBar } from "./furniture.js";
import { createLabels } from "./labels.js";
import { pinLayer } from "./pins.js";
import { pointers } from "./pointers.js";
import { fit } from "./projection.js";
import { townLayer } from "./towns.js";
import { FINEST_KM_PER_PIXEL, ground, landmarks, loadWorld } from "./world.js";

/** @typedef {import("../read/plan.js").Day} Day */
/** @typedef {import("../words.js").Wording} Wording */

const STREET_KM_PER_PIXEL = 0.002;
/** Further out than this, the pins of one town are a heap. */
const WIDEST_PINS_KM_PER_PIXEL = 0.12;
const PIXELS_PER_PIN = 4500;
const ON_PAPER = { trip: { width: 700, height: 340 }, day: { width: 300, height: 200 } };

/** @type {(days: Day[]) => boolean} */
export const hasPositions = (days) => days.some((day) => day.position) || placePoints(days).length > 0;

/**
 * The map on the screen, which follows its element's size.
 * @param {Wording} w
 * @param {{ ties: import("../ties.js").Ties, onDay?: (number: number) => void }} handlers
 */
export function liveMap(w, handlers) {
  const frame = h("div", { class: "trip-map-frame" });
  let days, world, pinned;
  const redraw = () => {
    const size = { width: frame.clientWidth, height: frame.clientHeight };
    if (!size.width || !size.height) return;
    const drawn = draw(days, size, w, { world, ...handlers });
    pinned = drawn.pinned;
    fill(frame, drawn.picture);
  };
  new ResizeObserver(redraw).observe(frame);
  loadWorld().then((loaded) => {
    world = loaded;
    redraw();
  });
  return {
    element: h("figure", { class: "trip-map no-print" }, frame, caption(w)),
    /** @type {(day: Day) => boolean} Whether its stops have pins just now. */
    hasPins: (day) => pinned?.includes(day),
    /** @param {Day[]} shown Of which `hasPositions` holds. */
    show(shown) {
      days = shown;
      redraw();
    },
  };
}

/**
 * A map that shows only on paper.
 * @param {Day[]} days
 * @param {Wording} w
 * @param {"trip" | "day"} kind
 * @returns {HTMLElement}
 */
export function printedMap(days, w, kind) {
  const figure = h("figure", { class: `trip-printed of-${kind}` });
  const redraw = (world) => fill(figure, draw(days, ON_PAPER[kind], w, { world }).picture, kind === "trip" && caption(w));
  redraw();
  if (kind === "trip") loadWorld().then(redraw);
  return figure;
}

const caption = (w) => h("figcaption", {}, h("span", {}, w.straightLines), h("span", {}, "Natural Earth · GeoNames"));

const placePoints = (days) => days.flatMap((day) => [...day.stops, ...day.meals]).flatMap((place) => place.position ?? []);

function draw(days, size, w, { world, ties, onDay }) {
  const { view, points, pinned, beyond } = framing(days, size);
  const labels = createLabels(size);
  const hasGround = world && view.kmPerPixel >= FINEST_KM_PER_PIXEL * 0.999;
  const furniture = [scaleBar(view, labels, w), north(view, labels)];
  if (world && !hasGround) furniture.push(inset(world, points, days[0].town, view, labels));
  const arrows = pointers(beyond, view, labels, w, onDay);
  const { spots, shapes } = pinned.length ? pinLayer(pinned, view, labels, ties) : townLayer(days, view, labels, w, onDay);
  const subject = [...new Set(days.map((day) => day.town).filter(Boolean))].join(w.comma) || w.trip;
  const picture = svg("svg", { class: "map", viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": w.map(subject) },
    hasGround ? [ground(world, view), landmarks(world, view, labels, spots, w.lang)] : grid(view),
    shapes,
    arrows,
    furniture,
  );
  return { picture, pinned };
}

/**
 * One day always gets pins. Several get them if they fit, without the day trips that would shrink the town to a heap.
 * Otherwise each town gets a marker.
 */
function framing(days, size) {
  const towns = (some) => some.flatMap((day) => day.position ?? []);
  const isOuting = (day) => day.isDayTrip && day.stops.some((stop) => stop.position);
  const inTown = placePoints(days.filter((day) => !isOuting(day)));
  const close = inTown.length > 1 && fit(inTown, size, STREET_KM_PER_PIXEL);
  const isInSight = ({ x, y }) => x > 0 && y > 0 && x < size.width && y < size.height;
  const beyond = days.filter((day) => close && isOuting(day) && !placePoints([day]).map(close.project).some(isInSight));
  const pinned = days.filter((day) => !beyond.includes(day));
  const places = placePoints(pinned);
  if (places.length) {
    const points = [...places, ...towns(pinned.filter((day) => !placePoints([day]).length))];
    const view = fit(points, size, STREET_KM_PER_PIXEL);
    const isRoomy = view.kmPerPixel < WIDEST_PINS_KM_PER_PIXEL && places.length * PIXELS_PER_PIN < size.width * size.height;
    if (days.length === 1 || isRoomy) return { view, points, pinned, beyond };
  }
  const points = [...placePoints(days), ...towns(days)];
  return { view: fit(points, size, FINEST_KM_PER_PIXEL * (places.length ? 1 : 2)), points, pinned: [], beyond: [] };
}
