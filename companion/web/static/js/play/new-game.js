// Who plays what. The form starts from the last game's answers.

import { useState } from "preact/hooks";
import { send } from "../api.js";
import { otherSide, SIDES } from "../board/places.js";
import { openDialog } from "../dialog.js";
import { NameField } from "../history/names.js";
import { warTerms, warTitle } from "../history/words.js";
import { useAnswer } from "../loading.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Form, Input, Select, worded } from "../widgets.js";

const LEVELS = ["beginner", "casual", "strong", "master"];
const HELP_LEVELS = ["log", "fouls", "moves", "hits", "danger"];
export const MAIN_OPTIONS = ["variant", "first"];
/** Each with its kind and its usual target. @type {Table<[string, number]>} */
const NEW_WARS = {
  "best-of-3": ["best-of", 3],
  "best-of-5": ["best-of", 5],
  battles: ["battles", 4],
  points: ["points", 100],
};

export const newGame = () => openDialog(t("tool.new"), NewGame);

/** @param {string} name @param {object} props */
export const helpField = (name, props) =>
  html`<${Select} key=${name} label=${t("help", { name })} options=${worded("help", HELP_LEVELS)} ...${props} />`;

/** @param {string} key @param {Table<string[]>} choices @param {Game} game whose value comes first */
export const optionField = (key, choices, game) =>
  html`<${Select} label=${t(`option.${key}`)} name=${key} options=${worded(`option.${key}`, choices[key] ?? [])}
    first=${game.options[key]} />`;

export const levelField = (first = "casual") =>
  html`<${Select} label=${t("computer.level")} name="level" options=${worded("computer.level", LEVELS)}
    first=${first} />`;

/** @param {{state: State}} props */
function NewGame({ state: { game, role, can_change_mode: canChangeMode } }) {
  const asked = [useAnswer("/options"), useAnswer("/wars"), useAnswer("/players")];
  const [options = {}, wars = [], known = []] = asked.map(({ data }) => data); // a log in trouble must not stop a game
  const [computer, setComputer] = useState(Object.keys(game.computer)[0] ?? "");
  const [names, setNames] = useState({ ...game.players, ...(computer && { [computer]: "" }) });
  const [war, setWar] = useState(game.war && !game.war.over ? `${game.war.id}` : "");
  if (asked.some(({ waiting }) => waiting)) return html`<p role="status">${t("loading")}</p>`;
  const open = /** @type {War[]} */ (wars).filter(({ over }) => !over);
  const sides = role === "player" ? SIDES.filter((side) => side !== computer) : game.sides;

  /** The person whose seat the computer takes moves to the other, if that is free. @param {Side} side */
  function seatComputer(side) {
    if (side && !names[otherSide(side)]) setNames({ south: names.north, north: names.south });
    setComputer(side);
  }
  /** @param {string} chosen */
  function chooseWar(chosen) {
    const [south, north] = open.find(({ id }) => `${id}` === chosen)?.players ?? [];
    if (south && !(names.south === north && names.north === south)) setNames({ south, north });
    setWar(chosen);
  }
  /** @param {Table<string>} answers */
  const start = (answers) =>
    send("/games", {
      ...Object.fromEntries(SIDES.map((side) => [side, answers[side]?.trim()])),
      computer: computer ? { [computer]: answers.level } : {},
      options: Object.fromEntries(Object.keys(options).map((key) => [key, answers[key]])),
      help: Object.fromEntries(sides.map((side) => [side, answers[`help-${side}`]])),
      mode: answers.mode,
      war:
        war in NEW_WARS
          ? { kind: NEW_WARS[war][0], target: Number(answers.target ?? NEW_WARS[war][1]) }
          : Number(war) || null,
    });
  const option = (/** @type {string} */ key) => optionField(key, options, game);
  const running = open.map((it) => [`${it.id}`, `${warTitle(it)} (${warTerms(it)})`]);

  return html`
    <${Form} label=${t("new.start")} act=${start}>
      ${!game.result && game.actions > 0 && html`<p class="note">${t("new.unfinished")}</p>`}
      ${game.distant && html`<p class="note">${t("distant.new-match")}</p>`}
      <div class="fields">
        <${Select} label=${t("computer.side")} options=${[["", t("computer.neither")], ...worded("side", SIDES)]}
          value=${computer} onValue=${seatComputer} />
        ${computer && levelField(Object.values(game.computer)[0])}
        ${SIDES.map(
          (side) =>
            side !== computer &&
            html`
          <${NameField} label=${t(`new.${side}`)} name=${side} known=${known} placeholder=${t(`side.${side}`)}
            required=${!!war}
            value=${names[side]} onValue=${(/** @type {string} */ name) => setNames({ ...names, [side]: name })} />`,
        )}
        ${MAIN_OPTIONS.map(option)}
        ${
          canChangeMode &&
          html`<${Select} label=${t("mode")} name="mode"
          options=${worded("mode", ["camera", "direct"])} first=${game.mode} />`
        }
      </div>
      <details open=${!!game.war}>
        <summary>${t("new.rulings")}</summary>
        <div class="fields">
          <${Select} label=${t("war")}
            options=${[["", t("war.none")], ...running, ...worded("war.new", Object.keys(NEW_WARS))]}
            value=${war} onValue=${chooseWar} />
          ${
            ["battles", "points"].includes(war) &&
            html`
            <${Input} key=${war} label=${t("war.target")} name="target" type="number" min="1" max="100000" required
              defaultValue=${NEW_WARS[war][1]} />`
          }
          ${sides.map((side) => helpField(t(`side.${side}`), { name: `help-${side}`, first: game.help[side] }))}
          ${Object.keys(options)
            .filter((key) => !MAIN_OPTIONS.includes(key))
            .map(option)}
        </div>
      </details>
    <//>`;
}
