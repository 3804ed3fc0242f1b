// Finds room on a map for pins and names, first come first served.

import { svg } from "../../lib/dom.js";
import { distance, through } from "./projection.js";

/** @typedef {import("./projection.js").Spot} Spot */
/** @typedef {ReturnType<typeof createLabels>} Labels */

const FONT_SIZE = 11.5;
const LINE = 14;
const LONGEST = 170;
const EDGE = 4;
const NEAR = 12;
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];

let ruler;

/** @param {import("./projection.js").Size} size */
export function createLabels({ width, height }) {
  const [taken, crossed, marks] = [[], [], []];
  const fits = (box) =>
    box.x >= EDGE && box.y >= EDGE && box.x + box.width <= width - EDGE &&
    box.y + box.height <= height - EDGE && !overlaps(box, taken);
  return {
    /** @type {(box: Spot & import("./projection.js").Size) => void} */
    reserve: (box) => void taken.push(box),

    /** @type {(spot: Spot, radius: number) => boolean} */
    isFree: (spot, radius) => fits(around(spot, radius)),

    /** @type {(spot: Spot, radius: number) => void} */
    occupy(spot, radius) {
      marks.push(spot);
      taken.push(around(spot, radius));
    },

    /** @type {(spot: Spot, radius: number) => Spot} The spot itself, or else the nearest free one. */
    nearestFree(spot, radius) {
      for (let reach = 0; reach < width; reach += radius / 2) {
        for (let turn = 0; turn < (reach ? 16 : 1); turn++) {
          const angle = (turn * Math.PI) / 8;
          const tried = { x: spot.x + reach * Math.sin(angle), y: spot.y - reach * Math.cos(angle) };
          if (fits(around(tried, radius))) return tried;
        }
      }
      return spot;
    },

    /** @type {(spots: Spot[]) => void} A line that names keep off where they can. */
    avoid: (spots) => spots.slice(1).forEach((to, index) => crossed.push(...dots(spots[index], to))),

    /**
     * @param {Spot} spot
     * @param {number[]} reaches Distances to try. Past `NEAR`, a line leads to the name.
     * @param {string[]} lines
     * @param {string} look
     * @returns {SVGElement | undefined}
     */
    beside(spot, reaches, lines, look) {
      const shown = lines.map(shortened);
      const size = { width: Math.max(...shown.map(widthOf)) + 2, height: LINE * shown.length };
      const option = (reach, [right, down]) => {
        const away = reach + (right && down ? 1 : 3);
        const end = { x: spot.x + right * away, y: spot.y + down * away };
        const box = { ...size, x: end.x + ((right - 1) * size.width) / 2, y: end.y + ((down - 1) * size.height) / 2 };
        return { reach, right, end, box };
      };
      // A name must not seem to belong to a neighbour, nor its line run through one.
      const others = taken.filter((box) => gap(spot, box) > 0);
      const isPlain = ({ reach, end, box }) =>
        reach > NEAR
          ? !dots(spot, end).some((dot) => overlaps(dot, others))
          : marks.every((mark) => mark === spot || gap(mark, box) > gap(spot, box) + 3);
      const options = reaches
        .flatMap((reach) => SIDES.map((side) => option(reach, side)))
        .filter((it) => fits(it.box) && isPlain(it));
      if (!options.length) return undefined;
      const { reach, right, end, box } =
        options.find((it) => it.reach === options[0].reach && !overlaps(it.box, crossed)) ?? options[0];
      taken.push(box);
      if (reach > NEAR) taken.push(...dots(spot, end));
      return svg("g", {},
        reach > NEAR && svg("path", { class: "map-leader", d: through([spot, end]) }),
        svg("text", { class: `map-label ${look}`, "text-anchor": ["end", "middle", "start"][right + 1] },
          shown.map((line, index) => svg("tspan", { x: end.x, y: box.y + LINE * index + 11 }, line))),
      );
    },
  };
}

const around = ({ x, y }, radius) => ({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });

const gap = ({ x, y }, box) =>
  Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width), Math.max(box.y - y, 0, y - box.y - box.height));

/** A line, as small boxes along it. */
function dots(from, to) {
  const steps = Math.ceil(distance(from, to) / 5);
  const along = (share) => around({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }, 2.5);
  return Array.from({ length: steps }, (_, step) => along((step + 0.5) / steps)).slice(2);
}

const overlaps = (box, others) =>
  others.some((it) => box.x < it.x + it.width && it.x < box.x + box.width && box.y < it.y + it.height && it.y < box.y + box.height);

// Measured on a canvas, because a map is laid out before it is in the document.
function widthOf(text) {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d");
    ruler.font = `600 ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler.measureText(text).width;
}

function shortened(text) {
  const letters = [...text].slice(0, 60);
  if (widthOf(text.slice(0, 200)) <= LONGEST) return text;
  while (widthOf(`${letters.join("")}…`) > LONGEST) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}
