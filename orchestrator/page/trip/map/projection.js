// Mercator's projection, fitted to some points. North is up everywhere, and shapes are true.

/** @typedef {import("../read/values.js").Point} Point */
/** @typedef {{ x: number, y: number }} Spot In pixels, from the top left. */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {ReturnType<typeof fit>} View */

const KM_PER_DEGREE = 111.195;
const RADIANS = Math.PI / 180;
const LAST_LATITUDE = 85;

/** @type {(latitude: number) => number} In degrees of longitude. */
export const northing = (latitude) =>
  Math.asinh(Math.tan(Math.max(-LAST_LATITUDE, Math.min(LAST_LATITUDE, latitude)) * RADIANS)) / RADIANS;

/**
 * @param {Point[]} points At least one.
 * @param {Size} size
 * @param {number} finestKmPerPixel How far to close in on points that lie together.
 */
export function fit(points, { width, height }, finestKmPerPixel) {
  const [west, east] = shortestSpan(points.map((point) => point.longitude));
  const northings = points.map((point) => northing(point.latitude));
  const [south, north] = [Math.min(...northings), Math.max(...northings)];
  const centre = { x: (west + east) / 2, y: (south + north) / 2 };
  const kmPerDegree = KM_PER_DEGREE / Math.cosh(centre.y * RADIANS);
  const scale = Math.min((width * 0.72) / (east - west), (height * 0.66) / (north - south), kmPerDegree / finestKmPerPixel);
  /** @type {(x: number, y: number) => Spot} From a longitude, which may be past ±180, and a northing. */
  const place = (x, y) => ({ x: width / 2 + (x - centre.x) * scale, y: height / 2 - (y - centre.y) * scale });
  return {
    width,
    height,
    /** At the centre. */
    kmPerPixel: kmPerDegree / scale,
    place,
    /** @type {(point: Point) => Spot} */
    project: ({ latitude, longitude }) => place(longitude + 360 * Math.round((centre.x - longitude) / 360), northing(latitude)),
  };
}

/** @type {(a: Spot, b: Spot) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(spots: Spot[]) => string} An SVG path through them. */
export const through = (spots) => spots.map(({ x, y }, index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

/** Leaves out the widest gap between them, so a trip across the antimeridian does not go round the world. */
function shortestSpan(longitudes) {
  const sorted = longitudes.toSorted((a, b) => a - b);
  const spans = sorted.map((west, index) => [west, index ? sorted[index - 1] + 360 : sorted.at(-1)]);
  return spans.reduce((best, span) => (span[1] - span[0] < best[1] - best[0] ? span : best));
}
