// The one board, for play, lessons, replay, review and the wizard. It knows no rules, and draws what it is given.

import { useMemo, useRef, useState } from "preact/hooks";
import { useFrame } from "../camera.js";
import { t, tileName } from "../text.js";
import { html } from "../ui.js";
import { angleOf, artwork } from "./art.js";
import { drawFire, drawMarks, drawProposal, drawTrace, SHAPES } from "./marks.js";
import { followed, piecesOf } from "./pieces.js";
import { at, distance, FILES, placeAt, pointOf, RANKS, widthAt } from "./places.js";

/**
 * What the board tells whoever is playing on it. `grab` gives the tile at a point, if that can be dragged.
 * @typedef {{tap(point: Point): void, grab?(point: Point): Held | null, lift?(held: Held): void,
 *   drop?(point: Point, held: Held): void, cancel?(): void}} Hand
 * @typedef {{tile: string, point: Point}} Held
 */

const SLIP = 0.5; // squares that a finger may move and still be tapping
const [EDGE, RAIL] = [0.04, 1.06]; // squares shown beyond the grid: its outer line, or a pad
/** @type {Table<number[]>} */
const STEPS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/**
 * `seat` is the side at the bottom, and `part` a viewBox that shows less than the whole. Children are drawn on top.
 * @param {Parent & Partial<Scene> & {seat?: Side, camera?: boolean, part?: number[], hand?: Hand}} props
 */
export function Board({ tiles = {}, pads = {}, marks = {}, proposal, last, seat, camera, part, hand, children }) {
  const shown = useRef(/** @type {ReturnType<typeof followed>} */ ([]));
  // A blast plays only when the game goes forward to it, and not on opening the page or after an undo.
  const count = useRef(last?.count ?? 0);
  const isNew = (last?.count ?? 0) > count.current;
  count.current = last?.count ?? 0;
  const pieces = useMemo(() => followed(shown.current, piecesOf({ tiles, pads })), [JSON.stringify([tiles, pads])]);
  shown.current = pieces;
  const { events, carried, table } = usePointer(hand);
  const degrees = seat === "north" ? 180 : 0;
  // The grid has the whole width, unless a character on a pad overhangs it.
  const across = pieces.map(({ point: [x], gone }) => (gone ? 6 : degrees ? 12 - x : x));
  const [left, right] = [
    Math.min(-EDGE, ...across.map((x) => x - 0.25)),
    Math.max(12 + EDGE, ...across.map((x) => x + 0.25)),
  ];
  const beyond = Object.keys(pads).length ? RAIL : EDGE;
  const box = part ?? [left, -beyond, right - left, 12 + 2 * beyond];
  const words = [t("board"), ...Object.entries(tiles).map(([square, tile]) => `${square} ${tileName(tile)}`)];
  return html`
    <div class="board" style=${{ "--shape": box[2] / box[3] }} ...${hand && events}>
      <svg viewBox=${box.join(" ")} role=${hand ? "group" : "img"} aria-label=${hand ? words[0] : words.join("; ")}>
        <g ref=${table} transform="rotate(${degrees} 6 6)">
          <g class="scenery" aria-hidden="true">
            <g transform="translate(6 6)">${artwork("island", 15.8, 15)}</g>
            <g>${last?.sketch && drawTrace(last.sketch, degrees)}</g>
            <g>${pieces.map(drawPiece)}</g>
            ${camera && html`<${Picture} />`}
            <g>${last?.sketch && drawFire(last.sketch, isNew)}</g>
            <g>${drawMarks(marks, degrees)}</g>
            <g>${proposal && drawProposal(proposal)}</g>
            ${children}
            ${
              carried &&
              html`<g class="carried" transform=${at(carried.point, angleOf(carried.tile))}>
              ${artwork(carried.tile)}</g>`
            }
          </g>
          ${hand && html`<${Squares} tiles=${tiles} marks=${marks} way=${degrees ? -1 : 1} hand=${hand} />`}
        </g>
        ${letters(degrees)}
      </svg>
    </div>`;
}

/** @param {import("./pieces.js").Piece} piece */
const drawPiece = ({ id, place, tile, point: [x, y], angle, gone }) => html`
  <g key=${id} class=${gone ? "gone" : "piece"} data-place=${place} data-tile=${tile}
    style=${{ transform: `translate(${x}px, ${12 - y}px) rotate(${angle}deg) scale(${widthAt([x])})` }}>${artwork(tile)}
      </g>`;

/** The camera's picture, flattened to the area that pictures.py gives. */
function Picture() {
  const frame = useFrame("flat");
  return (
    frame &&
    html`<image class="picture" href=${frame} preserveAspectRatio="none" x="-2" y="-1.6" width="16" height="15.2" />`
  );
}

/** In the corners of the edge squares. They are set large and shrunk, since browsers place tiny letters badly. */
function letters(/** @type {number} */ degrees) {
  const names = (/** @type {unknown[]} */ all) => (degrees ? [...all].reverse() : all);
  /** @param {unknown} name @param {Point} point */
  const letter = (name, point) => html`<text transform="${at(point)} scale(0.02)">${name}</text>`;
  return html`
    <g class="letters" aria-hidden="true">
      ${names(FILES).map((file, x) => letter(file, [x + 0.76, 0.08]))}
      ${names(RANKS).map((rank, y) => letter(rank, [0.04, y + 0.7]))}
    </g>`;
}

/** Turns a finger or a mouse into taps and drags. @param {Hand} [hand] */
function usePointer(hand) {
  const table = useRef(/** @type {SVGGElement | null} */ (null));
  const drag = useRef(/** @type {{start: Point, held?: Held | null, moved?: boolean} | null} */ (null));
  const [carried, carry] = useState(/** @type {Held | null} */ (null));
  /** @param {MouseEvent} event */
  function under({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(table.current?.getScreenCTM()?.inverse());
    return [x, 12 - y];
  }
  /** @type {Table<(event: PointerEvent & {target: SVGElement}) => unknown>} */
  const events = {
    onPointerDown(event) {
      const start = under(event);
      drag.current = event.isPrimary && event.button === 0 ? { start, held: hand?.grab?.(start) } : null;
      carry(null);
    },
    onPointerMove(event) {
      const [now, { start, held, moved } = {}] = [under(event), drag.current ?? undefined];
      if (!start || !held || !event.buttons || (!moved && distance(start, now) < SLIP)) return;
      if (!moved) hand?.lift?.(held);
      event.target.setPointerCapture(event.pointerId);
      drag.current = { start, held, moved: true };
      // A pad is held by any slot, but goes by its centre.
      const east = held.tile.startsWith("pad") ? held.point[0] - start[0] : 0;
      carry({ tile: held.tile, point: [now[0] + east, now[1]] });
    },
    onPointerUp() {
      if (carried && drag.current?.held) hand?.drop?.(carried.point, drag.current.held);
      carry(null);
    },
    onPointerCancel: () => carry(null),
    // The page scrolls under a finger, unless the finger holds a tile.
    onTouchMove: (event) => drag.current?.held && event.preventDefault(),
    // A screen reader's click comes with no pointer, and a finger's may have been moved by the browser.
    onClick(event) {
      const { square } = event.target.dataset;
      if (!drag.current?.moved) hand?.tap(drag.current?.start ?? (square ? pointOf(square) : under(event)));
      drag.current = null;
    },
  };
  return { events, carried, table };
}

/** A grid for a keyboard or a screen reader. Tab stops at one square only: the last to have the focus. */
function Squares(
  /** @type {{tiles: Table<string>, marks: Marks, way: number, hand: Hand}} */ { tiles, marks, way, hand },
) {
  const [current, setCurrent] = useState("a1");
  /** @param {KeyboardEvent & {currentTarget: Element}} event */
  function onKeyDown(event) {
    const [[x, y], step] = [pointOf(current), STEPS[event.key]];
    const next =
      step && event.currentTarget.querySelector(`[data-square="${placeAt([x + step[0] * way, y + step[1] * way])}"]`);
    if (next instanceof SVGElement) next.focus();
    else if (event.key === "Enter" || event.key === " ") hand.tap([x, y]);
    else if (event.key === "Escape") hand.cancel?.();
    else if (!step) return;
    event.preventDefault();
  }
  /** @param {string} square */
  function cell(square) {
    const cues = Object.keys(SHAPES).filter((kind) => marks[kind]?.includes(square));
    const words = [square, tileName(tiles[square]), ...cues.map((kind) => t(`cue.${kind}`))];
    const [x, y] = pointOf(square);
    return html`<rect role="gridcell" x=${x - 0.5} y=${11.5 - y} width="1" height="1" aria-label=${words.join(", ")}
      data-square=${square} tabindex=${square === current ? 0 : -1} onFocus=${() => setCurrent(square)} />`;
  }
  return html`
    <g class="squares" role="grid" aria-label=${t("board")} onKeyDown=${onKeyDown}>
      ${RANKS.map((rank) => html`<g role="row">${FILES.map((file) => cell(file + (13 - rank)))}</g>`)}
    </g>`;
}
