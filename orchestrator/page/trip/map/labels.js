// Finds room on a map for pins and names, first come first served.

import { svg } from "../../lib/dom.js";

/** @typedef {import("./projection.js").Spot} Spot */
/** @typedef {ReturnType<typeof createLabels>} Labels */

const FONT_SIZE = 11.5;
const LINE = 14;
const LONGEST = 150;
const EDGE = 4;
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];

let ruler;

/** @param {import("./projection.js").Size} size */
export function createLabels({ width, height }) {
  const taken = [];
  const around = ({ x, y }, radius) => ({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  const fits = (box) =>
    box.x >= EDGE && box.y >= EDGE && box.x + box.width <= width - EDGE && box.y + box.height <= height - EDGE &&
    !taken.some((it) => box.x < it.x + it.width && it.x < box.x + box.width && box.y < it.y + it.height && it.y < box.y + box.height);
  return {
    /** @type {(box: Spot & import("./projection.js").Size) => void} */
    reserve: (box) => void taken.push(box),

    /** @type {(spot: Spot, radius: number) => boolean} */
    isFree: (spot, radius) => fits(around(spot, radius)),

    /** @type {(spot: Spot, radius: number) => void} */
    occupy: (spot, radius) => void taken.push(around(spot, radius)),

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

    /** @type {(spot: Spot, radius: number, lines: string[], look: string) => SVGElement | undefined} */
    beside(spot, radius, lines, look) {
      const shown = lines.map(shortened);
      const size = { width: Math.max(...shown.map(widthOf)) + 2, height: LINE * shown.length };
      for (const [right, down] of SIDES) {
        const gap = radius + (right && down ? 1 : 3);
        const start = (at, side, length) => at + side * gap + ((side - 1) * length) / 2;
        const box = { ...size, x: start(spot.x, right, size.width), y: start(spot.y, down, size.height) };
        if (!fits(box)) continue;
        taken.push(box);
        const x = spot.x + right * gap;
        return svg("text", { class: `map-label ${look}`, "text-anchor": ["end", "middle", "start"][right + 1] },
          shown.map((line, index) => svg("tspan", { x, y: box.y + LINE * index + 11 }, line)));
      }
      return undefined;
    },
  };
}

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
