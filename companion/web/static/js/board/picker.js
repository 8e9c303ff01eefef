// Saying what really lies on a square.

import { useState } from "preact/hooks";
import { openDialog } from "../dialog.js";
import { t, tileName } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";
import { thumbnail } from "./art.js";
import { ANGLES, KINDS, SIDES } from "./places.js";

const CHARACTERS = SIDES.flatMap((side) => Object.values(KINDS).map((kind) => `${side}-${kind}`));
const BLOCKS = ["block", "block-live", "block-safe"];

/** `onTile` is given "south-tank N", "block" or "". @param {string} square @param {(tile: string) => unknown} onTile */
export const pickTile = (square, onTile) => openDialog(t("correct.title", { square }), Picker, { onTile });

/** Asks for the tile and then, for a character, its facing. @param {{onTile: (tile: string) => unknown}} props */
function Picker({ onTile }) {
  const [character, setCharacter] = useState("");
  /** @param {string} tile */
  const answer = (tile, label = tileName(tile)) =>
    html`<${Button} label=${label} picture=${tile ? thumbnail(tile) : null} act=${() => onTile(tile)} closes />`;
  if (character) {
    const facings = Object.keys(ANGLES).map((facing) => answer(`${character} ${facing}`, t(`facing.${facing}`)));
    return html`<p>${t("correct.facing")}</p><div class="tiles">${facings}</div>`;
  }
  return html`
    <div class="tiles">
      ${CHARACTERS.map(
        (it) => html`<${Button} label=${tileName(it)} picture=${thumbnail(it)} act=${() => setCharacter(it)} />`,
      )}
      ${BLOCKS.map((block) => answer(block))}
    </div>
    ${answer("", t("correct.empty"))}`;
}
