// All that is drawn over the tiles. The key draws from the same shapes, and has words for each under `cue`.

import { html } from "../ui.js";
import { angleOf, artwork } from "./art.js";
import { Blasts, drawSmoulder } from "./blast.js";
import { at, distance, pointOf, widthAt } from "./places.js";

/** @param {string} d */
const stroke = (d) => html`<path class="halo" d=${d} /><path class="ink" d=${d} />`;
/** @param {number} half the width */
const frame = (half, sign = "") => stroke(`M${-half}-.46H${half}V.46H${-half}z${sign}`);
const square = () => html`<rect x="-.5" y="-.5" width="1" height="1" />`;

/** Lowest first. Each has a shape as well as its light's colour. @type {Table<() => Drawn>} */
export const SHAPES = {
  last: square,
  blast: square,
  place: () => html`<circle r=".1" />`,
  danger: () => html`<path d="M-.48-.48h.4l-.4.4z" />`,
  move: () => html`<circle r=".23" />`,
  unsure: () => frame(0.46),
  differ: () => frame(0.46),
  hit: () => stroke("M.4 0A.4 .4 0 1 0-.4 0A.4 .4 0 1 0 .4 0M0-.54v.26M0 .54v-.26M-.54 0h.26M.54 0h-.26"),
  reveal: () => frame(0.46, "M.1-.2a.17 .17 0 1 1 .17 .17M.33-.11l-.08.08.08.08"),
  lift: () => frame(0.46, "M.26 0v-.32M.12-.18l.14-.14.14.14"),
  belongs: () => frame(0.46, "M.26-.32v.32M.12-.14l.14.14.14-.14"),
  wrong: () => frame(0.46, "M.1-.36l.26.26M.36-.36l-.26.26"),
  chosen: () => frame(0.46),
};

/** @param {string} kind @param {Point} point @param {string} [place] */
export const mark = (kind, point, degrees = 0, place = "", shape = SHAPES[kind]()) =>
  html`<g class="cue ${kind}" transform="${at(point, degrees)} scale(${widthAt(point)})" data-place=${place}>${shape}
    </g>`;

/** `degrees` keeps the signs upright. @param {Marks} marks @param {number} degrees */
export function drawMarks(marks, degrees) {
  /** @param {string} name */
  const places = (name) => (marks[name] ?? []).map((place) => [place].flat().join(" "));
  const drawn = Object.keys(SHAPES).map((kind) => [
    [...places(kind), ...(kind === "move" ? places("slide") : [])].map((it) => mark(kind, pointOf(it), degrees, it)),
    places(`pad_${kind}`).map((it) => mark(kind, pointOf(it), degrees, it, frame(2.5))),
  ]);
  const aims = places("shots").map((it) => along("aim", it.split(" "), (length) => stroke(`M.5 0H${length - 0.5}`)));
  return [aims, drawn, drawSmoulder(places("reveal"), places("blast").length ? places("lift") : [])];
}

/**
 * A shape that runs from one square to another.
 * @param {string} kind @param {string[]} ends @param {(length: number) => Drawn} shape
 */
function along(kind, ends, shape) {
  const [from, to] = ends.map((it) => pointOf(it));
  const degrees = (Math.atan2(from[1] - to[1], to[0] - from[0]) * 180) / Math.PI;
  return html`<g key=${ends.join()} class="cue ${kind}" transform=${at(from, degrees)}>${shape(distance(from, to))}
    </g>`;
}

/** @param {number} length */
const arrow = (length) => html`<path d="M.15-.09H${length - 0.75}v-.2l.4 .29-.4 .29v-.2H.15z" />`;
/** @param {number} length */
const shot = (length) => html`<path class="ink" pathLength="1" d="M.4 0H${length}m-.2-.2l.4.4m0-.4l-.4.4" />`;

/** It hides the tile as that lies now, since a turn leaves it on its square. @param {string} tile */
const ghost = (tile) => [square(), artwork(tile)];

/** A play that is yet to be made: its arrows, the tile as it will lie, and the shots. @param {Sketch} sketch */
export const drawProposal = ({ placed, paths, shots, hit, slide }) => [
  Object.entries(placed).map(([square, tile]) => mark("placed", pointOf(square), angleOf(tile), square, ghost(tile))),
  paths.map((ends) => along("arrow", ends, arrow)),
  drawMarks({ shots, hit, slide }, 0),
];

/** What the last turn left under the tiles: where it went, and the blocks that it turned over. */
export const drawTrace = (
  /** @type {Sketch} */ { placed, paths, hit, faces, blasts },
  /** @type {number} */ degrees,
) => [
  drawMarks({ last: [...new Set([...paths.flat(), ...Object.keys(placed), ...hit])] }, degrees),
  [...new Set(blasts.flatMap(([, area]) => area))].map((place) => mark("blast", pointOf(place), 0, place)),
  Object.entries(faces).map(
    ([place, face]) =>
      html`<g class="revealed" transform=${at(pointOf(place), degrees)}>${artwork(`block-${face}`, 0.7)}</g>`,
  ),
];

/**
 * The last turn's shots and blasts. Each plays once, when its element is new.
 * @param {Sketch} sketch @param {boolean} isNew
 */
export const drawFire = ({ shots, blasts }, isNew) => [
  shots.map((ends) => along("shot", ends, shot)),
  html`<${Blasts} blasts=${blasts} isNew=${isNew} />`,
];
