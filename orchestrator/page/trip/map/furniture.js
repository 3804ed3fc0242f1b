// What helps to read a map: the scale bar, north, a grid, and an inset that says where it is.

import { svg } from "../../lib/dom.js";
import { createLabels } from "./labels.js";
import { fit } from "./projection.js";
import { ground } from "./world.js";

/** @typedef {import("./projection.js").View} View */
/** @typedef {import("./labels.js").Labels} Labels */

const MARGIN = 12;
const INSET_KM = 900;
/** Over more than this, Mercator's scale changes enough to say where the bar holds. */
const WIDE_KM = 1500;

/** @type {(view: View) => SVGElement} Its squares are as long as the scale bar. */
export function grid(view) {
  const { pixels } = roundLength(view);
  const steps = (length) => Array.from({ length: Math.ceil(length / pixels) }, (_, index) => MARGIN + index * pixels);
  const upright = steps(view.width).map((x) => `M${x} 0V${view.height}`);
  const level = steps(view.height).map((y) => `M0 ${view.height - y}H${view.width}`);
  return svg("path", { class: "map-grid", d: [...upright, ...level].join("") });
}

/** @type {(view: View, labels: Labels, w: import("../words.js").Wording) => SVGElement} */
export function scaleBar(view, labels, w) {
  const { km, pixels } = roundLength(view);
  const [y, isWide] = [view.height - MARGIN, view.kmPerPixel * view.height > WIDE_KM];
  labels.reserve({ x: 0, y: y - 22, width: MARGIN + (isWide ? 140 : pixels), height: 34 });
  return svg("g", { class: "map-scale" },
    svg("path", { d: `M${MARGIN} ${y - 5}v5h${pixels}v-5` }),
    svg("text", { class: "map-label", x: MARGIN + 5, y: y - 7 },
      km < 1 ? `${w.number(km * 1000)} m` : `${w.number(km)} km`, isWide && ` ${w.atCentre}`),
  );
}

/** @type {(view: View, labels: Labels) => SVGElement} */
export function north(view, labels) {
  const x = view.width - MARGIN - 8;
  labels.reserve({ x: x - 10, y: 0, width: 30, height: 46 });
  return svg("g", { class: "map-north" },
    svg("text", { class: "map-label", x, y: 21 }, "N"),
    svg("path", { d: `M${x} 25l6 17l-6 -4l-6 4z` }),
  );
}

/**
 * Takes a corner that the stops leave free, if there is one.
 * @param {import("./world.js").World} world
 * @param {import("../read/values.js").Point[]} points
 * @param {string} town
 * @param {View} view
 * @param {Labels} labels
 * @returns {SVGElement | undefined}
 */
export function inset(world, points, town, view, labels) {
  const side = Math.round(Math.min(view.width, view.height) / 4.2);
  const [far, low, spots] = [view.width - side - MARGIN, view.height - side - MARGIN, points.map(view.project)];
  const isClear = ([x, y]) =>
    spots.every((spot) => Math.max(Math.abs(spot.x - x - side / 2), Math.abs(spot.y - y - side / 2)) > side / 2 + 24);
  const corner = [[MARGIN, MARGIN], [far, low], [MARGIN, low - 30], [far - 30, MARGIN]].find(isClear);
  if (!corner) return undefined;
  const box = { x: corner[0], y: corner[1], width: side, height: side };
  labels.reserve(box);
  return svg("g", { class: "map-inset" },
    svg("svg", box,
      ground(world, fit(points.slice(0, 1), box, INSET_KM / side)),
      svg("circle", { cx: side / 2, cy: side / 2, r: 4 }),
      town && createLabels(box).beside({ x: side / 2, y: side / 2 }, [4], [town], "map-minor"),
    ),
    svg("rect", { ...box, class: "map-frame" }),
  );
}

function roundLength({ kmPerPixel, width }) {
  const most = kmPerPixel * Math.min(110, width / 4);
  const power = 10 ** Math.floor(Math.log10(most));
  const km = power * ([5, 2].find((times) => times * power <= most) ?? 1);
  return { km, pixels: km / kmPerPixel };
}
