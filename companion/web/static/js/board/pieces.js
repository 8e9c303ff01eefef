// The tiles and pads of the drawn board. A tile that changes square glides there.

import { svg } from "../dom.js";
import { artwork } from "./art.js";
import { ANGLES, KINDS, PAD_Y, centre, drawn, fileX } from "./places.js";

const FADE_MS = 400;

export function piecesLayer() {
  const pads = svg("g");
  const tiles = svg("g");
  let shown = new Map();

  function show(position) {
    const wanted = new Map(piecesOf(position).map((piece) => [piece.name, piece]));
    const left = [...shown.values()].filter((piece) => wanted.get(piece.name)?.art !== piece.art);
    for (const piece of wanted.values()) {
      const before = shown.get(piece.name)?.art === piece.art ? shown.get(piece.name) : takeNearest(left, piece);
      piece.element = before?.element ?? (piece.width ? pads : tiles).appendChild(draw(piece));
      if (before) piece.angle = before.angle + shortestTurn(piece.angle - before.angle);
      const [x, y] = drawn(piece.place);
      piece.element.style.transform = `translate(${x}px, ${y}px) rotate(${piece.angle}deg)`;
      Object.assign(piece.element.dataset, { place: piece.name, tile: piece.tile });
    }
    left.forEach(fadeOut);
    shown = wanted;
  }

  return { element: svg("g", { class: "pieces" }, pads, tiles), show };
}

function piecesOf({ tiles = {}, pads = {} }) {
  const pieces = Object.entries(tiles).map(([name, tile]) => {
    const [art, facing] = tile.split(" ");
    return { name, tile, art, place: centre(name), angle: ANGLES[facing] ?? 0 };
  });
  for (const [side, pad] of Object.entries(pads)) {
    const angle = side === "north" ? 180 : 0;
    pieces.push({
      name: side,
      tile: "pad",
      art: `pad-${side}`,
      width: 5,
      place: [fileX(pad.centre), PAD_Y[side]],
      angle,
    });
    for (const [index, kind] of [...pad.slots].entries()) {
      const [name, art] = [`${side} ${index + 1}`, `${side}-${KINDS[kind]}`];
      if (kind in KINDS) pieces.push({ name, tile: art, art, place: centre(name, pads), angle });
    }
  }
  return pieces;
}

function takeNearest(pieces, { art, place }) {
  const distance = (piece) => Math.hypot(piece.place[0] - place[0], piece.place[1] - place[1]);
  const [nearest] = pieces.filter((piece) => piece.art === art).sort((a, b) => distance(a) - distance(b));
  return nearest && pieces.splice(pieces.indexOf(nearest), 1)[0];
}

const shortestTurn = (degrees) => (((degrees % 360) + 540) % 360) - 180;

const draw = ({ art, width }) =>
  svg(
    "g",
    { class: "piece" },
    !width && svg("rect", { class: "shadow", x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.12 }),
    width ? artwork(art, width, 1) : artwork(art, 0.88),
  );

function fadeOut({ element }) {
  element.classList.add("leaving");
  delete element.dataset.place;
  setTimeout(() => element.remove(), FADE_MS);
}
