// The artwork, which the server draws from the same shapes as the printed set and the virtual table.

import { html, located } from "../ui.js";
import { ANGLES } from "./places.js";

/** @param {string} tile */
const source = (tile) => located(`/art/${tile.split(" ")[0]}.svg`);

/** @param {string} tile such as "south-tank N" */
export const angleOf = (tile) => ANGLES[tile.split(" ")[1]] ?? 0;

/** A drawing centred on the origin of an <svg>. WebKit gets its size wrong unless it may stretch it. */
export const artwork = (
  /** @type {string} */ tile,
  width = tile.startsWith("pad") ? 5 : 0.9,
  height = Math.min(width, 1),
) => html`
  <image href=${source(tile)} preserveAspectRatio="none" x=${-width / 2} y=${-height / 2} width=${width}
    height=${height} />`;

/** A tile or a die, for use among text. @param {string} tile */
export const thumbnail = (tile, alt = "", degrees = angleOf(tile)) =>
  html`<img class="thumbnail" src=${source(tile)} alt=${alt} style=${{ rotate: `${degrees}deg` }} />`;
