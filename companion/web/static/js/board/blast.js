// A blast in the stages and at the pace of the lights: a fuse, a shock wave for each link of a chain, and embers.

import { useEffect, useRef, useState } from "preact/hooks";
import { soundBlast } from "../sound.js";
import { html } from "../ui.js";
import { at, pointOf } from "./places.js";

const [BEAT, LINK] = [0.2, 0.8]; // seconds from one square to the next, and from one link to the next
const SPARKS = [
  [-0.28, 0.22],
  [0.26, 0.12],
  [0, -0.26],
]; // where the embers lie on a tile

/** @param {string} place @param {string} kind @param {Drawn} shape */
const on = (place, kind, shape, seconds = 0) =>
  html`<g key=${kind + place} class=${kind} data-place=${place} transform=${at(pointOf(place))}
    style=${{ "--delay": `${seconds}s` }}>${shape}</g>`;

const sparks = () => SPARKS.map(([x, y]) => html`<circle cx=${x} cy=${y} r=".1" />`);

/** @param {string[]} blocks that wait to be turned over @param {string[]} victims that wait to be lifted */
export const drawSmoulder = (blocks, victims) => [
  blocks.map((place) => on(place, "fuse", html`<path pathLength="8" d="M0-1H1V1H-1V-1z" />`)),
  victims.map((place, index) => on(place, "embers", sparks(), -0.7 * index)),
];

/** Each blast plays once, when it is first drawn. @param {{blasts: Blast[], isNew: boolean}} props */
export function Blasts({ blasts, isNew }) {
  const drawn = useRef(0);
  const first = Math.min(drawn.current, blasts.length);
  drawn.current = blasts.length;
  return blasts.map(
    (blast, link) =>
      html`<${Wave} key=${blast[0]} blast=${blast} delay=${isNew ? Math.max(link - first, 0) * LINK : null} />`,
  );
}

/** @param {{blast: Blast, delay: number | null}} props */
function Wave({ blast: [block, area, victims], delay }) {
  const [begins] = useState(delay);
  useEffect(() => void (begins === null || soundBlast(begins)), []);
  if (begins === null) return null;
  const [x, y] = pointOf(block);
  /** @param {string} place */
  const reached = (place) => begins + BEAT * (Math.abs(pointOf(place)[0] - x) + Math.abs(pointOf(place)[1] - y));
  return html`
    <g class="burst">
      ${area.map((place) => on(place, "fire", html`<rect x="-.5" y="-.5" width="1" height="1" />`, reached(place)))}
      ${victims.map((place) => on(place, "ashes", sparks(), reached(place)))}
    </g>`;
}
