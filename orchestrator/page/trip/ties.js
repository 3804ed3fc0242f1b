// Lights a place's row and its pin together.

/** @typedef {ReturnType<typeof createTies>} Ties */

export function createTies() {
  /** @type {Map<object, { row?: Element, pin?: Element }>} */
  const ends = new Map();
  let chosen;
  const light = (lit) => {
    for (const [place, { row, pin }] of ends) [row, pin].forEach((end) => end?.classList.toggle("lit", place === lit));
  };
  /** @type {(place: object, end: "row" | "pin") => void} Keeps the place lit, and brings that end into view. */
  const reveal = (place, end) => {
    light((chosen = place));
    ends.get(place)?.[end]?.scrollIntoView({ block: "nearest" });
  };
  return {
    reveal,
    /** @type {(place: object, end: "row" | "pin", element: Element) => void} A later element replaces an earlier. */
    tie(place, end, element) {
      ends.set(place, { ...ends.get(place), [end]: element });
      element.classList.toggle("lit", place === chosen);
      element.addEventListener("pointerenter", () => light(place));
      element.addEventListener("pointerleave", () => light(chosen));
      if (end === "row") element.addEventListener("focusin", () => light((chosen = place)));
      else element.addEventListener("click", () => reveal(place, "row"));
    },
  };
}
