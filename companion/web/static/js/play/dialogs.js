// Telling the referee what the camera did not see, or saw wrongly.

import { tell } from "../api.js";
import { thumbnail } from "../board/art.js";
import { pickTile } from "../board/picker.js";
import { FILES, RANKS, SIDES } from "../board/places.js";
import { html } from "../dom.js";
import { actionName, playerName, t, tileName } from "../text.js";
import { attempt, button, choose, dialog, field, form, row, select, submit, toast } from "../widgets.js";
import { warningToggle } from "./computer.js";

const HELP_LEVELS = ["log", "fouls", "moves", "hits", "danger"];
export const FACES = [0, 1, 2, 3, 4, 5];
const MOST_BUTTONS = 8; // more actions than this go in a list

export const enter = (action) => tell("/action", { action });
const closing = (close, action) => async () => {
  await action();
  close();
};

export function dieDialog() {
  dialog(t("tool.die"), (close) => {
    const faces = (path, label) =>
      html(
        "div",
        { class: "faces" },
        FACES.map((face) =>
          button(
            String(face),
            closing(close, () => tell(path, { face })),
            { picture: thumbnail(`die-${face}`), "aria-label": t(label, { face }) },
          ),
        ),
      );
    return [
      html("p", {}, t("die.enter")),
      faces("/roll", "die.rolled"),
      row(
        button(
          t("die.roll"),
          closing(close, () => tell("/roll", { face: null })),
          { picture: "die", look: "primary" },
        ),
      ),
      html("details", {}, html("summary", {}, t("die.wrong")), faces("/roll/correction", "die.really")),
    ];
  });
}

function actionChoices(actions, close) {
  if (actions.length <= MOST_BUTTONS) {
    return html(
      "div",
      { class: "choices" },
      actions.map((action) =>
        button(
          actionName(action),
          closing(close, () => enter(action)),
        ),
      ),
    );
  }
  const list = select(
    "action",
    actions.map((action) => [action, actionName(action)]),
  );
  return form(
    ({ action }) => closing(close, () => enter(action))(),
    field(t("move.choose"), list),
    submit(t("move.play")),
  );
}

export function moveDialog({ legal }) {
  dialog(t("tool.move"), (close) => [
    html("p", {}, t("move.text")),
    actionChoices(legal, close),
    html(
      "details",
      {},
      html("summary", {}, t("move.type")),
      form(
        ({ action }) => closing(close, () => enter(action))(),
        field(
          t("move.notation"),
          html("input", {
            name: "action",
            required: true,
            maxlength: 200,
            placeholder: "move c2 c4 E",
            autocapitalize: "off",
          }),
        ),
        submit(t("move.enter")),
      ),
    ),
  ]);
}

const correct = (square) => pickTile(square, (tile) => tell("/correction", { square, tile }));

export function squareDialog(square, { tiles, legal }) {
  const actions = legal.filter((action) => action.split(" ").includes(square));
  dialog(`${square}: ${tileName(tiles[square] ?? "")}`, (close) => [
    actions.length > 0 && actionChoices(actions, close),
    row(
      button(
        t("correct.open"),
        () => {
          close();
          correct(square);
        },
        { picture: "eye" },
      ),
    ),
  ]);
}

export const noCameraButton = () =>
  button(t("direct.start"), () => tell("/mode", { mode: "direct" }), { picture: "hand" });

export function moreDialog({ game, seat, role, warns, can_change_mode: canChangeMode }) {
  const { players, help, result } = game;
  const direct = game.mode === "direct";
  const sides = (seat ? [seat] : SIDES).filter((side) => !game.computer[side]);
  const name = (side) => playerName(players, side);
  const accept = () =>
    choose(t("accept"), t("accept.text"), [[t("accept.yes"), () => tell("/accept"), { look: "primary" }]]);
  const resign = () =>
    choose(t("resign"), t("resign.text"), [
      ...sides.map((side) => [
        t("resign.side", { name: name(side) }),
        () => enter(`resign ${side}`),
        { look: "danger" },
      ]),
      [seat ? t("direct.offer-draw") : t("resign.draw"), () => enter("draw")],
    ]);
  const helpFor = (side) =>
    helpField(name(side), side, help[side], {
      onchange: ({ target }) => attempt(() => tell("/help", { side, level: target.value })),
    });

  dialog(t("tool.more"), (close) => {
    const instead = (next) => () => {
      close();
      next();
    };
    return [
      html(
        "div",
        { class: "choices" },
        !direct && button(t("correct"), instead(askSquare), { picture: "eye" }),
        !direct && button(t("accept"), instead(accept), { picture: "accept" }),
        !direct &&
          button(
            t("word.lay-out"),
            closing(close, () => tell("/lay-out")),
            { picture: "move", disabled: Boolean(result) },
          ),
        button(t("resign"), instead(resign), { picture: "flag", disabled: Boolean(result) }),
        role === "player" && warningToggle(warns, close),
        canChangeMode &&
          button(
            direct ? t("direct.to-camera") : t("direct.from-camera"),
            closing(close, () => tell("/mode", { mode: direct ? "camera" : "direct" })),
            { picture: direct ? "camera" : "hand" },
          ),
        direct && role === "player" && button(t("direct.phones"), () => (location.hash = "#/table"), { picture: "seat" }),
      ),
      html("div", { class: "fields" }, sides.map(helpFor)),
    ];
  });
}

export const helpField = (name, side, level, attributes) =>
  field(
    t("help", { name }),
    select(
      `help-${side}`,
      HELP_LEVELS.map((level) => [level, t(`help.${level}`)]),
      level,
      attributes,
    ),
  );

function askSquare() {
  const squares = FILES.flatMap((file) => RANKS.map((rank) => [file + rank, file + rank]));
  const takeBack = async () => {
    await tell("/correction", {}, "DELETE");
    toast(t("correct.forgotten"));
  };
  dialog(t("correct"), (close) => [
    html("p", {}, t("correct.text")),
    form(
      ({ square }) => {
        close();
        correct(square);
      },
      field(t("correct.square"), select("square", squares)),
      submit(t("next")),
    ),
    row(button(t("correct.forget"), takeBack, { picture: "undo" })),
  ]);
}
