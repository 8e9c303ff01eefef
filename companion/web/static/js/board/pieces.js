// The tiles and pads as things that last from one position to the next, so that one which changes square slides there.

import { ANGLES, distance, FORWARD, KINDS, pointOf, SIDES, slotsOf } from "./places.js";

/** @typedef {{id: number, place: string, tile: string, art: string, point: Point, angle: number, gone?: true}} Piece */

let count = 0;

/** @param {Scene} scene @returns {Piece[]} */
export function piecesOf({ tiles, pads }) {
  /** @param {string} place @param {string} tile @param {Point} point */
  function piece(place, tile, point) {
    const [art, facing] = tile.split(" ");
    return { id: count++, place, tile, art, point, angle: ANGLES[facing] ?? 0 };
  }
  const afloat = SIDES.filter((side) => pads[side]).flatMap((side) => [
    piece(side, `pad-${side} ${FORWARD[side]}`, pointOf(`${side} ${pads[side].centre}`)),
    ...[...pads[side].slots].flatMap((kind, slot) =>
      kind in KINDS
        ? piece(
            `${side} ${slot + 1}`,
            `${side}-${KINDS[kind]} ${FORWARD[side]}`,
            pointOf(slotsOf(side, pads[side])[slot]),
          )
        : [],
    ),
  ]);
  return [...afloat, ...Object.entries(tiles).map(([square, tile]) => piece(square, tile, pointOf(square)))];
}

/**
 * The new pieces, each with the id of the old one that it must have been. Those left over stay once more, to fade.
 * They keep their order, pads lowest, since an element that changes its place among the others does not slide.
 * @param {Piece[]} before @param {Piece[]} now
 */
export function followed(before, now) {
  const free = new Set(before.filter((old) => !old.gone));
  const alike = now.flatMap((piece) => [...free].filter((old) => old.art === piece.art).map((old) => [old, piece]));
  const cost = (/** @type {Piece[]} */ [old, piece]) =>
    old.place === piece.place ? 0 : 1 + distance(old.point, piece.point);
  const found = new Map();
  for (const [old, piece] of alike.sort((one, other) => cost(one) - cost(other))) {
    const turn = ((((piece.angle - old.angle) % 360) + 540) % 360) - 180; // the shorter way round
    if (!found.has(piece) && free.delete(old)) found.set(piece, { ...piece, id: old.id, angle: old.angle + turn });
  }
  /** @type {Piece[]} */
  const all = [...now.map((piece) => found.get(piece) ?? piece), ...[...free].map((old) => ({ ...old, gone: true }))];
  const layer = (/** @type {Piece} */ { art }) => (art.startsWith("pad") ? 0 : 1);
  return all.sort((one, other) => layer(one) - layer(other) || one.id - other.id);
}
