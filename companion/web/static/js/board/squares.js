// The board's squares as a grid that a finger, a keyboard or a screen reader can use.

import { svg } from "../dom.js";
import { t, tileName } from "../text.js";
import { NAMED_CUES } from "./cues.js";
import { FILES, RANKS, centre, squareAt } from "./places.js";

const STEPS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

export function squaresLayer(onSquare) {
  const cells = new Map();
  let current = "a1";
  let way = 1;

  function cell(file, rank) {
    const square = file + rank;
    const box = { x: FILES.indexOf(file), y: 12 - rank, width: 1, height: 1 };
    const marks = { role: "gridcell", tabindex: square === current ? 0 : -1, "data-key": `square ${square}` };
    const events = { onclick: () => onSquare(square), onfocus: () => makeCurrent(square) };
    return cells.set(square, svg("rect", { ...box, ...marks, ...events })).get(square);
  }

  /** Tab stops at one square only: the last to have the focus. */
  function makeCurrent(square) {
    cells.get(current).setAttribute("tabindex", -1);
    current = square;
    cells.get(current).setAttribute("tabindex", 0);
  }

  function onkeydown(event) {
    const [x, y] = centre(current);
    const step = STEPS[event.key];
    if (step) cells.get(squareAt([x + step[0] * way, y + step[1] * way]))?.focus();
    else if (event.key === "Enter" || event.key === " ") onSquare(current);
    else return;
    event.preventDefault();
  }

  function show({ tiles = {}, cues = {}, seat }) {
    way = seat === "north" ? -1 : 1;
    for (const [square, element] of cells) {
      const lit = NAMED_CUES.filter((kind) => cues[kind]?.includes(square));
      const words = [square, tileName(tiles[square] ?? ""), ...lit.map((kind) => t(`cue.${kind}`))];
      element.setAttribute("aria-label", words.join(", "));
    }
  }

  const rows = [...RANKS].reverse().map((rank) =>
    svg(
      "g",
      { role: "row" },
      FILES.map((file) => cell(file, rank)),
    ),
  );
  return { element: svg("g", { class: "squares", role: "grid", "aria-label": t("board"), onkeydown }, rows), show };
}
