// Places on the table are [x, y] in squares from a1's outer corner, x east and y north.
// The drawing has north up; for north's seat the whole of it is turned round.

export const FILES = [..."abcdefghijkl"];
export const RANKS = FILES.map((_, index) => index + 1);
export const SIDES = ["south", "north"];
export const ANGLES = { N: 0, E: 90, S: 180, W: 270 };
export const KINDS = { S: "soldier", J: "jeep", T: "tank" };
export const PAD_Y = { south: -0.54, north: 12.54 };

export const fileX = (file) => FILES.indexOf(file) + 0.5;

/** The middle of a square ("c2") or of a pad's slot ("south 2"). */
export function centre(name, pads = {}) {
  const [side, slot] = name.split(" ");
  if (!slot) return [fileX(name[0]), Number(name.slice(1)) - 0.5];
  return [fileX(pads[side]?.centre ?? (side === "south" ? "c" : "j")) + Number(slot) - 3, PAD_Y[side]];
}

export const squareAt = ([x, y]) =>
  x >= 0 && x < 12 && y >= 0 && y < 12 ? FILES[Math.floor(x)] + (Math.floor(y) + 1) : null;

export const drawn = ([x, y]) => [x, 12 - y];

export const at = (place) => `translate(${drawn(place).join(" ")})`;

export const otherSide = (side) => (side === "south" ? "north" : "south");
