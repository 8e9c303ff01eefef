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

/** The middle of a place, or of one so many files to the east of it. @param {string} place */
export function pointOf(place, east = 0) {
  const [side, file] = place.split(" ");
  return [FILES.indexOf(file ?? place[0]) + 0.5 + east, file ? RAILS[side] : Number(place.slice(1)) - 0.5];
}

/** @param {Point} point */
export function placeAt([x, y]) {
  const [file, rank] = [FILES[Math.floor(x)], RANKS[Math.floor(y)]];
  const rail = SIDES.find((side) => Math.abs(y - RAILS[side]) < 0.6);
  return (file && (rank ? file + rank : rail && `${rail} ${file}`)) || null;
}

/** The middle of a pad's slot, counted from 0. @param {string} side @param {Pad} pad @param {number} slot */
export const slotPoint = (side, pad, slot) => pointOf(`${side} ${pad.centre}`, slot - 2);

/** @param {Point} one @param {Point} other */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** An SVG transform to a point, and then round by so many degrees. @param {Point} point */
export const at = ([x, y], degrees = 0) => `translate(${x} ${12 - y}) rotate(${degrees})`;

/** @param {Side} side @returns {Side} */
export const otherSide = (side) => (side === "south" ? "north" : "south");
