// Coasts, borders, rivers and towns, from the file that tools/travel-data writes.

import { svg } from "../../lib/dom.js";
import { distance, northing, through } from "./projection.js";

/** @typedef {import("./projection.js").View} View */
/** @typedef {Awaited<ReturnType<typeof fetchWorld>>} World */

/** Coasts are a few kilometres out. Any closer, and that would be more than a pin covers. */
export const FINEST_KM_PER_PIXEL = 0.35;
const CLIP_MARGIN = 300;
const PIXELS_PER_TOWN = 22_000;

let loading;

/** @returns {Promise<World | undefined>} Fetched once. Without it, a map still has its pins and scale. */
export function loadWorld() {
  return (loading ??= fetchWorld().catch(() => (loading = undefined)));
}

/** @type {(world: World, view: View) => SVGElement} */
export function ground(world, view) {
  const layer = (name) => svg("path", { class: `map-${name}`, d: path(world[name], view) });
  const sea = svg("rect", { class: "map-sea", width: view.width, height: view.height });
  return svg("g", {}, sea, ["land", "rivers", "borders"].map(layer));
}

/**
 * The best known towns that there is room for, away from the trip's own.
 * @param {World} world
 * @param {View} view
 * @param {import("./labels.js").Labels} labels
 * @param {import("./projection.js").Spot[]} own
 * @param {"en" | "ja"} lang
 */
export function landmarks(world, view, labels, own, lang) {
  const [drawn, taken] = [[], [...own]];
  for (const [en, ja, latitude, longitude] of world.towns) {
    if (drawn.length >= (view.width * view.height) / PIXELS_PER_TOWN) break;
    const spot = view.project({ latitude, longitude });
    if (!labels.isFree(spot, 3) || taken.some((other) => distance(spot, other) < 36)) continue;
    const label = labels.beside(spot, [2], [lang === "ja" ? ja : en], "map-landmark");
    if (!label) continue;
    taken.push(spot);
    drawn.push([svg("circle", { class: "map-landmark", cx: spot.x, cy: spot.y, r: 2 }), label]);
  }
  return drawn;
}

async function fetchWorld() {
  const response = await fetch(new URL("world.json", import.meta.url));
  const { steps, land, borders, rivers, towns } = await response.json();
  const lines = (encoded) => encoded.map((line) => decode(line, steps));
  return { land: lines(land), borders: lines(borders), rivers: lines(rivers), towns };
}

/** The encoded polyline format, with longitude first. */
function decode(encoded, steps) {
  const [xs, ys, sums] = [[], [], [0, 0]];
  let [axis, value, shift] = [0, 0, 0];
  for (let index = 0; index < encoded.length; index++) {
    const letter = encoded.charCodeAt(index) - 63;
    value |= (letter & 31) << shift;
    shift += 5;
    if (letter >= 32) continue;
    sums[axis] += value & 1 ? ~(value >> 1) : value >> 1;
    if (axis) ys.push(northing(sums[1] / steps));
    else xs.push(sums[0] / steps);
    axis = 1 - axis;
    value = shift = 0;
  }
  const extent = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const [[west, east], [south, north]] = [extent(xs), extent(ys)];
  return { xs, ys, west, east, south, north };
}

/** Points out of sight are moved onto a frame around the view, which keeps the rings closed. */
function path(lines, view) {
  const clamp = (value, size) => Math.max(-CLIP_MARGIN, Math.min(size + CLIP_MARGIN, value));
  const drawn = [];
  for (const turn of [-360, 0, 360]) {
    for (const { xs, ys, west, east, south, north } of lines) {
      const [first, last] = [view.place(west + turn, north), view.place(east + turn, south)];
      if (last.x < 0 || last.y < 0 || first.x > view.width || first.y > view.height) continue;
      const spots = [];
      xs.forEach((longitude, index) => {
        const { x, y } = view.place(longitude + turn, ys[index]);
        const spot = { x: clamp(x, view.width), y: clamp(y, view.height) };
        const least = spot.x === x && spot.y === y ? 0.8 : CLIP_MARGIN / 4;
        const isCorner = !index || index === xs.length - 1 || Math.abs(longitude) === 180;
        if (isCorner || distance(spot, spots.at(-1)) > least) spots.push(spot);
      });
      drawn.push(through(spots));
    }
  }
  return drawn.join("");
}
