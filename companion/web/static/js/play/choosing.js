// Choosing an action on the board, in a game or a lesson: the hand for the board, and the buttons that a choice needs.

import { useRef, useState } from "preact/hooks";
import { DOUBLE_TAP_MS } from "../api.js";
import { angleOf, thumbnail } from "../board/art.js";
import { ANGLES, distance, KINDS, otherSide, placeAt } from "../board/places.js";
import { attempt } from "../dialog.js";
import { actionName, t } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";
import { drop, ended, fresh, gesturesOf, heldAt, kindsOf, pickUp, sceneOf, startAt, tap, withKind } from "./choice.js";

/** @typedef {import("./choice.js").Choice} Choice */

/**
 * A choice lapses when the game moves on.
 * @param {Playable} game @param {Side} seat @param {(action: string) => unknown} play
 */
export function useChoice(game, seat, play) {
  const moment = JSON.stringify([game.tiles, game.legal, game.choosing, game.proposal]);
  const [kept, keep] = useState(() => ({ moment, choice: fresh(game) }));
  const choice = kept.moment === moment ? kept.choice : fresh(game, kept.choice.kind);
  const sent = useRef({ point: [0, 0], until: 0 });
  /** @param {Choice} next */
  function change({ action, ...next }) {
    keep({ moment, choice: next });
    return attempt(() => action && play(action));
  }
  /** @type {import("../board/board.js").Hand} */
  const hand = {
    tap(point) {
      // The second tap of a double one would play for whoever is next.
      if (performance.now() < sent.current.until && distance(point, sent.current.point) < 0.5) return;
      const next = tap(game, choice, point);
      if (next.action) sent.current = { point, until: performance.now() + DOUBLE_TAP_MS };
      change(next);
    },
    grab: (point) => heldAt(game, startAt(game, point)),
    lift: ({ point }) => change(pickUp(game, choice, placeAt(point) ?? "")),
    drop: (point) => change(drop(game, choice, point)),
    cancel: () => change(ended(choice)),
  };
  const draw = choice.asked?.length ? asking : ["deploy", "load"].includes(game.step) ? settingUp : fighting;
  return {
    scene: { hand, ...sceneOf(game, choice) },
    chosen: choice.chosen,
    buttons: () => draw({ game, choice, change, seat }),
  };
}

/** @typedef {{game: Playable, choice: Choice, change: (next: Choice) => unknown, seat: Side}} Choosing */

/**
 * How far round from pointing up the screen a facing is drawn, in degrees.
 * @param {string} facing @param {Side} seat
 */
const drawnAngle = (facing, seat) => (ANGLES[facing] + (seat === "north" ? 180 : 0)) % 360;

/** @param {Choosing} choosing */
function settingUp({ game, choice, change, seat }) {
  const deploying = game.step === "deploy";
  const kinds = Object.entries(KINDS).map(
    ([kind, name]) => html`
    <${Button} label=${t(`tile.${game.to_act}-${name}`)} look="round" act=${() => change(withKind(game, choice, kind))}
      picture=${thumbnail(`${game.to_act}-${name}`, "", drawnAngle(choice.facing, seat))}
      aria-pressed=${deploying ? kind === choice.kind : null}
      disabled=${!kindsOf(game, choice.loaded).includes(kind)} />`,
  );
  const turned = { ...choice, facing: Object.keys(ANGLES)[(ANGLES[choice.facing] / 90 + 1) % 4] };
  return html`${kinds}${
    deploying
      ? html`<${Button} label=${t("direct.facing")} picture="right" look="round"
        aria-description=${t(`facing.${choice.facing}`)}
           act=${() => change(turned)} />`
      : html`<${Button} label=${t("direct.unload")} picture="undo" look="round" act=${() => change(ended(choice))} />`
  }`;
}

/** The actions that have no gesture, or else a word on the gestures. @param {Choosing} choosing */
function fighting({ game, choice, change, seat }) {
  const [gestures, other] = [gesturesOf(game), otherSide(game.to_act)];
  const buttons = gestures
    .filter(({ action }) => /^(pad|end|stuck|slide|take slot)/.test(action))
    .map(({ action, verb }) => {
      const kind = verb === "take" && game.pads[other].slots[Number(action.at(-1)) - 1];
      const picture = kind && thumbnail(`${other}-${KINDS[kind]}`);
      return html`<${Button} label=${actionName(action)} picture=${picture} look=${kind ? "round" : ""}
        act=${() => change(ended(choice, action))} />`;
    });
  const open = gestures.filter(({ from }) => !choice.chosen || from === choice.chosen);
  const verb = ["block", "move", "launch", "turn", "take", "shoot"].find((verb) => open.some((it) => it.verb === verb));
  const words = choice.chosen ? t(`direct.chosen.${verb ?? "none"}`) : verb && t(`direct.hint.${verb}`);
  // Slides and slots are listed from the west.
  return [buttons.length < 2 && html`<p>${words}</p>`, seat === "north" ? buttons.reverse() : buttons];
}

/** The actions that a tap left open. A turn's button shows the tile as it will lie. @param {Choosing} choosing */
function asking({ game, choice, change, seat }) {
  const { asked = [] } = choice;
  const oneTile = asked.every(({ from }) => from === asked[0].from);
  /** @param {import("./choice.js").Gesture} gesture */
  function button({ action, from = "", facing }) {
    const act = () => change(ended(choice, action));
    if (!facing) return html`<${Button} label=${actionName(action)} act=${act} />`;
    const way = (ANGLES[facing] - angleOf(game.tiles[from]) + 360) % 360 === 90 ? "right" : "left";
    const picture = thumbnail(game.tiles[from], "", drawnAngle(facing, seat));
    return html`<${Button} label=${t(`direct.turn-${way}`)} picture=${picture} look=${asked.length > 2 ? "round" : ""}
      act=${act} />`;
  }
  // The button whose tile points left lies on the left.
  const leftward = (/** @type {{facing?: string}} */ { facing }) =>
    facing ? (drawnAngle(facing, seat) + 90) % 360 : -1;
  return html`
    ${
      oneTile
        ? [...asked].sort((one, other) => leftward(one) - leftward(other)).map(button)
        : html`<p>${t("direct.which")}</p>`
    }
    <${Button} label=${t("direct.cancel")} picture="close" look="round" act=${() => change(ended(choice))} />`;
}
