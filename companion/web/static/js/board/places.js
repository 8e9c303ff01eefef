// A place is a square ("c2"), or a spot on a pad's rail, named by its side and file ("south c").
// The drawing has north up; for north's seat the whole of it is turned round.

export const FILES = [..."abcdefghijkl"];
export const RANKS = FILES.map((_, index) => index + 1);
/** @type {Side[]} */
export const SIDES = ["south", "north"];
export const FACES = [0, 1, 2, 3, 4, 5];
export const FORWARD = { south: "N", north: "S" };
/** In degrees, clockwise. @type {Table<number>} */
export const ANGLES = { N: 0, E: 90, S: 180, W: 270 };
/** @type {Table<string>} */
export const KINDS = { S: "soldier", J: "jeep", T: "tank" };
/** @type {Table<number>} */
const RAILS = { south: -0.54, north: 12.54 };

// A pad may overhang by two slots. They get letters too, and half the width, so that the grid hardly has to shrink.
const RAIL_FILES = ["y", "z", ...FILES, "m", "n"];
const RAIL_X = [-0.75, -0.25, ...RANKS.map((number) => number - 0.5), 12.25, 12.75];

/** The middle of a place. @param {string} place */
export function pointOf(place) {
  const [side, file] = place.split(" ");
  return [RAIL_X[RAIL_FILES.indexOf(file ?? place[0])], file ? RAILS[side] : Number(place.slice(1)) - 0.5];
}

/** How wide a place is drawn, in squares. @param {Point} point */
export const widthAt = ([x]) => (x < 0 || x > 12 ? 0.5 : 1);

/** @param {Point} point */
export function placeAt([x, y]) {
  const file = RAIL_FILES[RAIL_X.findIndex((middle) => Math.abs(middle - x) <= widthAt([middle]) / 2)];
  const [rank, rail] = [RANKS[Math.floor(y)], SIDES.find((side) => Math.abs(y - RAILS[side]) < 0.6)];
  return (file && (rank ? FILES.includes(file) && file + rank : rail && `${rail} ${file}`)) || null;
}

/** The square at a point; null on a rail, or off the board. @param {Point} point */
export function squareAt(point) {
  const place = placeAt(point);
  return place?.includes(" ") ? null : place;
}

/** The places of a pad's slots, from the west. @param {string} side @param {Pad} pad */
export const slotsOf = (side, { centre }) =>
  RAIL_FILES.slice(FILES.indexOf(centre))
    .slice(0, 5)
    .map((file) => `${side} ${file}`);

/** @param {Point} one @param {Point} other */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** An SVG transform to a point, and then round by so many degrees. @param {Point} point */
export const at = ([x, y], degrees = 0) => `translate(${x} ${12 - y}) rotate(${degrees})`;

/** @param {Side} side @returns {Side} */
export const otherSide = (side) => (side === "south" ? "north" : "south");
