// The bar under the banner: the answers to whatever the table is waiting for, or else the buttons of ordinary play.

import { address, send, tell } from "../api.js";
import { openDialog } from "../dialog.js";
import { Photo } from "../history/photo.js";
import { sharePage } from "../links.js";
import { recall, remember } from "../preferences.js";
import { tool } from "../tabletop.js";
import { playerName, said, t } from "../text.js";
import { html } from "../ui.js";
import { Button, Link } from "../widgets.js";
import { DieDialog, faces, MoveDialog } from "./dialogs.js";
import { leave } from "./distant.js";
import { newGame } from "./new-game.js";

/** A button that gives the table an input. @param {string} key of its label @param {string} path */
export const telling = (key, path, body = {}, more = {}) =>
  html`<${Button} label=${t(key)} act=${() => tell(path, body)} ...${more} />`;

const PRIMARY = { look: "primary" };

/** @param {Question} question */
export const choicesOf = ({ number, choices }) =>
  choices.map(
    (text, choice) => html`
    <${Button} key="${number} ${choice}" label=${said(text)} look="choice"
      act=${() => tell("/answer", { question: number, choice })} />`,
  );

export const noCamera = () => telling("direct.start", "/mode", { mode: "direct" });

/** Null if the table waits for no answer from this screen. @param {State} state */
export function answers({ role, game: { waiting, question, foul, offer, match, phase } }) {
  const letStand = telling("word.let-stand", "/let-stand", {}, { picture: "accept" });
  if (waiting === "warning")
    return [telling("computer.take-back", "/undo", {}, { picture: "undo", ...PRIMARY }), letStand];
  if (role === "player" && question) return choicesOf(question);
  if (role === "player" && phase === "meeting") return html`<${Button} label=${t("distant.call-off")} act=${leave} />`;
  if (role === "player" && foul) {
    const src = foul.photo && address("/picture", { view: "foul", number: foul.photo });
    return [letStand, html`<${Photo} src=${src} alt=${t("foul.photo")} />`];
  }
  if (offer?.own) return telling("offer.withdraw", "/offer", { accept: false });
  if (offer) {
    // Another offer in its place gets new buttons.
    const key = offer.text.en;
    return [
      telling("offer.decline", "/offer", { accept: false }),
      telling("offer.accept", "/offer", { accept: true }, { key, ...PRIMARY }),
    ];
  }
  if (role === "player" && waiting === "paused")
    return tool("resume", "play", () => tell("/pause", { paused: false }), PRIMARY);
  if (waiting !== "over") return null;
  const review = match && html`<${Link} label=${t("review.open")} to="review/${match}" />`;
  return [telling("over.rematch", "/rematch", {}, PRIMARY), telling("over.swap", "/rematch", { swap: true }), review];
}

/** @param {State} state */
export const cameraBar = ({ game, can_change_mode: canChangeMode }) => [
  game.hands_over && game.step !== "zero"
    ? telling("distant.hand-over", "/hand-over", {}, PRIMARY)
    : tool("pause", "pause", () => tell("/pause", { paused: true })),
  canChangeMode && (game.actions === 0 || game.blind)
    ? noCamera()
    : tool("move", "move", () => openDialog(t("tool.move"), MoveDialog)),
  tool("die", "die", () => openDialog(t("tool.die"), DieDialog), { look: "fixed" }),
];

/**
 * Roll keeps its place all through the battle.
 * @param {State} state @param {{chosen?: string, buttons: () => Drawn}} choice
 */
export function directBar({ game, role }, choice) {
  const { choosing, step, legal = [] } = game;
  const canRoll = choosing && legal.some((action) => action.startsWith("roll"));
  function roll() {
    remember("real-die", false);
    return tell("/roll");
  }
  function others() {
    if (game.actions === 0 && role === "player" && !game.distant)
      return html`<${Button} label=${t("direct.choose-game")} act=${newGame} /><${Button} label=${t("direct.phones")}
        act=${sharePage} />`;
    if (!choosing)
      return html`<p>${game.turn && t("direct.waiting", { name: playerName(game.players, game.turn) })}</p>`;
    if (!canRoll || choice.chosen) return choice.buttons();
    if (recall("real-die")) return faces("die.rolled", "/roll");
    return html`<${Button} label=${t("direct.real-die")} look="plain" act=${() => remember("real-die", true)} />`;
  }
  // Another table may place a tile at any moment, which must not make this tap stale.
  const setUp = () => (game.distant ? send : tell)("/quick-set-up");
  const main = ["blocks", "deploy", "load"].includes(step)
    ? html`<${Button} label=${t("direct.set-up")} look="primary fixed" act=${setUp} once=${true}
        disabled=${!choosing && !game.distant} />`
    : html`<${Button} label=${t("direct.roll")} look="primary fixed" act=${roll} disabled=${!canRoll} />`;
  return html`<div>${others()}</div>${main}`;
}
