// Who plays what. The form starts from the last game's answers.

import { get, tell } from "../api.js";
import { SIDES } from "../board/places.js";
import { html } from "../dom.js";
import { fields } from "../history/frame.js";
import { nameField, nameInput } from "../history/names.js";
import { warTitle } from "../history/wars.js";
import { t, warTerms } from "../text.js";
import { dialog, field, form, select, submit } from "../widgets.js";
import { computerFields, computerOf } from "./computer.js";
import { helpField } from "./dialogs.js";

const MAIN_OPTIONS = ["variant", "first"];
const NEW_WARS = {
  "best-of-3": ["best-of", 3],
  "best-of-5": ["best-of", 5],
  battles: ["battles", 4],
  points: ["points", 100],
};

export async function newGameDialog({ game, seat, can_change_mode: canChangeMode }) {
  const sides = seat ? [seat] : SIDES;
  const modes = ["camera", "direct"].map((mode) => [mode, t(`mode.${mode}`)]);
  const logged = (path) => get(path).catch(() => []); // a log in trouble must not stop a game
  const [choices, wars, known] = await Promise.all([get("/options"), logged("/wars"), logged("/players")]);
  const open = wars.filter((war) => !war.over);
  const option = (key) =>
    field(
      t(`option.${key}`),
      select(
        key,
        choices[key].map((value) => [value, t(`option.${key}.${value}`)]),
        game.options[key],
      ),
    );
  const person = (side) => (game.computer[side] ? "" : game.players[side]);
  const names = SIDES.map((side) => nameInput(side, person(side), {}));
  const seatComputer = (chosen) =>
    names.forEach((input, index) => {
      input.disabled = SIDES[index] === chosen;
      input.placeholder = input.disabled ? "Island" : t(`side.${SIDES[index]}`);
      if (input.disabled) input.value = "";
    });
  seatComputer(Object.keys(game.computer)[0]);
  const target = html("input", { name: "target", type: "number", min: 1, max: 100000, value: 1, required: true });
  const targetField = field(t("war.target"), target);

  function onchange({ target: { value } }) {
    const war = open.find(({ id }) => String(id) === value);
    if (war && !war.players.every((name) => names.some((input) => input.value === name))) {
      names.forEach((input, index) => (input.value = war.players[index]));
    }
    targetField.hidden = !["battles", "points"].includes(value);
    target.value = NEW_WARS[value]?.[1] ?? 1;
    names.forEach((input) => (input.required = Boolean(value)));
  }

  const warChoices = [
    ["", t("war.none")],
    ...open.map((war) => [war.id, `${warTitle(war)} (${warTerms(war)})`]),
    ...Object.keys(NEW_WARS).map((name) => [name, t(`war.new.${name}`)]),
  ];
  targetField.hidden = true;

  dialog(t("tool.new"), (close) =>
    form(
      async (answers) => {
        await tell("/games", request(answers, choices));
        close();
      },
      !game.result && game.actions > 0 && html("p", { class: "note" }, t("new.unfinished")),
      fields(SIDES.map((side, index) => nameField(t(`new.${side}`), names[index], known))),
      computerFields(game.computer, { onchange: ({ target }) => seatComputer(target.value) }),
      fields(MAIN_OPTIONS.map(option)),
      canChangeMode && field(t("mode"), select("mode", modes, game.mode)),
      fields(sides.map((side) => helpField(t(`side.${side}`), side, game.help[side]))),
      fields(field(t("war"), select("war", warChoices, game.war?.id, { onchange })), targetField),
      html(
        "details",
        {},
        html("summary", {}, t("new.rulings")),
        fields(
          Object.keys(choices)
            .filter((key) => !MAIN_OPTIONS.includes(key))
            .map(option),
        ),
      ),
      submit(t("new.start")),
    ),
  );
}

function request(answers, choices) {
  const each = (keys, value) => Object.fromEntries(keys.map((key) => [key, value(key)]));
  const kind = NEW_WARS[answers.war]?.[0];
  return {
    south: answers.south?.trim() ?? "",
    north: answers.north?.trim() ?? "",
    computer: computerOf(answers),
    options: each(Object.keys(choices), (key) => answers[key]),
    help: each(SIDES, (side) => answers[`help-${side}`]),
    mode: answers.mode,
    war: kind ? { kind, target: Number(answers.target) } : Number(answers.war) || null,
  };
}
