// Saying what really lies on a square.

import { html, replace } from "../dom.js";
import { t, tileName } from "../text.js";
import { button, dialog, row } from "../widgets.js";
import { thumbnail } from "./art.js";
import { ANGLES, KINDS, SIDES } from "./places.js";

const CHARACTERS = SIDES.flatMap((side) => Object.values(KINDS).map((kind) => `${side}-${kind}`));
const BLOCKS = ["block", "block-live", "block-safe"];

/** Ask for the tile and then, for a character, its facing. `onTile` is given "south-tank N", "block" or "". */
export function pickTile(square, onTile) {
  dialog(t("correct.title", { square }), (close) => {
    const finish = async (tile) => {
      await onTile(tile);
      close();
    };
    const choice = (tile, label, action) => button(label, action, { picture: tile && thumbnail(tile) });

    function askFacing(label) {
      const facings = Object.keys(ANGLES).map((facing) => [`${label} ${facing}`, t(`facing.${facing}`)]);
      replace(
        body,
        html("p", {}, t("correct.facing")),
        tiles(facings.map(([tile, name]) => choice(tile, name, () => finish(tile)))),
      );
      body.querySelector("button").focus();
    }

    const body = html(
      "div",
      {},
      tiles(
        CHARACTERS.map((label) => choice(label, tileName(label), () => askFacing(label))),
        BLOCKS.map((label) => choice(label, tileName(label), () => finish(label))),
      ),
      row(button(t("correct.empty"), () => finish(""))),
    );
    return body;
  });
}

const tiles = (...children) => html("div", { class: "tiles" }, children);
