// Telling the referee what the camera did not see, or saw wrongly.

import { enter, tell } from "../api.js";
import { thumbnail } from "../board/art.js";
import { pickTile } from "../board/picker.js";
import { FACES, FILES, RANKS } from "../board/places.js";
import { notify, openDialog } from "../dialog.js";
import { actionName, t, tileName } from "../text.js";
import { html } from "../ui.js";
import { Button, Form, Input, Select } from "../widgets.js";

const MOST_BUTTONS = 8; // more actions than this go in a list

/** A button for each face of the die. @param {string} key of their label @param {string} path */
export const faces = (key, path) =>
  FACES.map(
    (face) => html`
    <${Button} label=${t(key, { face })} picture=${thumbnail(`die-${face}`)} look="round"
      act=${() => tell(path, { face })} closes />`,
  );

export const DieDialog = () => html`
  <p>${t("die.enter")}</p>
  <div class="faces">${faces("die.rolled", "/roll")}</div>
  <${Button} label=${t("die.roll")} picture="die" look="primary" act=${() => tell("/roll")} closes />
  <details>
    <summary>${t("die.wrong")}</summary><div class="faces">${faces("die.really", "/roll/correction")}</div>
  </details>`;

/** @param {{action: string}} answers */
const enterAnswer = ({ action }) => enter(action);

/** @param {string[]} actions */
const offered = (actions) =>
  actions.length <= MOST_BUTTONS
    ? html`<div class="choices">${actions.map(
        (it) => html`<${Button} label=${actionName(it)} act=${() => enter(it)} closes />`,
      )}</div>`
    : html`
      <${Form} label=${t("move.play")} act=${enterAnswer}>
        <${Select} label=${t("move.choose")} name="action" options=${actions.map((it) => [it, actionName(it)])} />
      <//>`;

/** @param {{state: State}} props */
export const MoveDialog = ({ state }) => html`
  <p>${t("move.text")}</p>
  ${offered(state.game.legal ?? [])}
  <details>
    <summary>${t("move.type")}</summary>
    <${Form} label=${t("move.enter")} act=${enterAnswer}>
      <${Input} label=${t("move.notation")} name="action" required maxlength="200" placeholder="move c2 c4 E"
        autocapitalize="off" />
    <//>
  </details>`;

/** @param {{square: string}} answers */
const correct = ({ square }) => pickTile(square, (tile) => tell("/correction", { square, tile }));

/** Offer a square's legal actions, and its correction. @param {string | null} square @param {Game} game */
export function askAbout(square, { tiles, legal = [] }) {
  if (!square) return;
  openDialog(
    `${square}: ${tileName(tiles[square])}`,
    () => html`
    ${offered(legal.filter((action) => action.split(" ").includes(square)))}
    <${Button} label=${t("correct.open")} picture="eye" act=${() => correct({ square })} />`,
  );
}

export const CorrectionDialog = () => html`
  <p>${t("correct.text")}</p>
  <${Form} label=${t("next")} act=${correct} stays>
    <${Select} label=${t("correct.square")} name="square"
      options=${FILES.flatMap((file) => RANKS.map((rank) => [file + rank]))} />
  <//>
  <${Button} label=${t("correct.forget")} picture="undo" once
    act=${() => tell("/correction", {}, "DELETE").then(() => notify(t("correct.forgotten")))} />`;
