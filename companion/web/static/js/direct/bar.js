// The bar under the board, which holds whatever needs an answer now.

import { tell } from "../api.js";
import { thumbnail } from "../board/art.js";
import { ANGLES, KINDS } from "../board/places.js";
import { html } from "../dom.js";
import { offerAnswers } from "../play/calls.js";
import { warningAnswers } from "../play/computer.js";
import { FACES } from "../play/dialogs.js";
import { actionName, t } from "../text.js";
import { button } from "../widgets.js";

const FACINGS = Object.keys(ANGLES);

const hint = (text) => html("p", {}, text);

/** `now` is plain data, so that the bar is drawn again only when it changes. `hands` are what its buttons do. */
export function bar(now, hands) {
  if (now.offer) return offerAnswers(now.offer);
  if (now.over) return button(t("tool.new"), hands.newGame, { picture: "new", look: "primary", key: "main" });
  if (now.warned) return warningAnswers();
  if (now.waitingFor) return hint(t("direct.waiting", { name: now.waitingFor }));
  if (now.asked.length > 0) return asking(now, hands);
  return ["blocks", "deploy", "load"].includes(now.step) ? settingUp(now, hands) : fighting(now, hands);
}

/** How far round from pointing up the screen a facing is drawn, in degrees. */
const drawnAngle = (facing, seat) => (ANGLES[facing] + (seat === "north" ? 180 : 0)) % 360;

const tile = (label, facing, seat) => thumbnail(`${label} ${FACINGS[drawnAngle(facing, seat) / 90]}`);

function settingUp({ step, side, seat, fresh, kinds, kind, facing, loaded }, hands) {
  const small = (label, picture, action, options) => button(label, action, { picture, pictureOnly: true, ...options });
  const kindButton = (it) =>
    small(t(`tile.${side}-${KINDS[it]}`), tile(`${side}-${KINDS[it]}`, facing, seat), () => hands.useKind(it), {
      "aria-pressed": step === "deploy" ? it === kind : null,
      disabled: !kinds.includes(it),
    });
  return [
    fresh && button(t("direct.choose-game"), hands.newGame),
    step === "blocks" ? !fresh && hint(t("direct.hint.block")) : Object.keys(KINDS).map(kindButton),
    step === "deploy" &&
      small(t("direct.facing", { facing: t(`facing.${facing}`) }), "right", hands.turnFacing, { key: "facing" }),
    step === "load" && small(t("direct.unload"), "undo", hands.cancel, { disabled: !loaded }),
    button(t("direct.set-up"), () => tell("/quick-set-up"), { look: "primary", key: "main" }),
  ];
}

function fighting({ canRoll, realDie, buttons, chosen, seat, hint: verb }, hands) {
  if (canRoll) {
    const face = (it) =>
      button(t("die.rolled", { face: it }), () => tell("/roll", { face: it }), {
        picture: thumbnail(`die-${it}`),
        pictureOnly: true,
      });
    const other = { key: "real die" };
    return realDie
      ? [FACES.map(face), button(t("die.roll"), hands.toggleDie, { picture: "close", pictureOnly: true, ...other })]
      : [
          button(t("direct.roll"), () => tell("/roll"), { picture: "die", look: "primary", key: "main" }),
          button(t("direct.real-die"), hands.toggleDie, other),
        ];
  }
  const words = chosen ? t(`direct.chosen.${verb ?? "none"}`) : verb && t(`direct.hint.${verb}`);
  const action = ({ action, verb }) =>
    button(actionName(action), () => hands.enter(action), verb === "end" ? { look: "primary", key: "main" } : {});
  const asDrawn = seat === "north" ? [...buttons].reverse() : buttons; // slides and slots are listed from the west
  return [words && buttons.length < 2 && hint(words), asDrawn.map(action)];
}

function asking({ asked, seat, tiles }, hands) {
  const oneTile = asked.every(({ from }) => from === asked[0].from);
  function choice({ action, from, facing }) {
    if (!facing || !oneTile) return button(actionName(action), () => hands.enter(action));
    const [label, was] = tiles[from].split(" ");
    const way = (ANGLES[facing] - ANGLES[was] + 360) % 360 === 90 ? "right" : "left";
    return button(t(`direct.turn-${way}`), () => hands.enter(action), { picture: tile(label, facing, seat) });
  }
  // The button whose tile points left lies on the left.
  const leftward = ({ facing }) => (facing ? (drawnAngle(facing, seat) + 90) % 360 : -1);
  return [
    [...asked].sort((one, other) => leftward(one) - leftward(other)).map(choice),
    button(t("direct.cancel"), hands.cancel, { picture: "close", pictureOnly: true }),
  ];
}
