// One past match's screen: its replay, and what can be done with it.

import { address, send } from "../api.js";
import { SIDES } from "../board/places.js";
import { openDialog } from "../dialog.js";
import { Loaded, refused, useAnswer } from "../loading.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button, Form, Link } from "../widgets.js";
import { download } from "./frame.js";
import { NameField } from "./names.js";
import { Replay } from "./replay.js";

const toPlay = () => location.assign("#/play");

/**
 * A screen that draws `as` with the match that its address names, and perhaps a step and a seat.
 * @param {Function} as
 */
export const withMatch =
  (as) =>
  (/** @type {Visit} */ { state, parts: [id, step, side] }) =>
    /^\d+$/.test(id)
      ? html`<${Loaded} path="/matches/${id}" as=${as} state=${state} first=${Number(step) || 0}
        side=${SIDES.find((it) => it === side)} />`
      : refused();

/**
 * It asks first, if it would leave a battle.
 * @param {State} state @param {Match} match @param {number} step @param {Side} [side]
 */
export function retryButton({ role, game }, match, step, side) {
  const label = t("review.retry");
  const retry = () => send(`/matches/${match.id}/retry`, { step, side }).then(toPlay);
  const Confirm = () => html`<p>${t("new.unfinished")}</p><${Button} label=${label} look="primary" act=${retry} />`;
  const act = game?.actions && !game.result ? () => openDialog(label, Confirm) : retry;
  return (
    role === "player" && game && html`<${Button} label=${label} act=${act} disabled=${!!match.steps[step].result} />`
  );
}

export const MatchScreen = withMatch(Shown);

/** @param {Answer<Match> & {state: State}} props */
function Shown({ data: match, again, state, ...opening }) {
  const [path, player] = [`/matches/${match.id}`, state.role === "player"];
  /** @param {string} key @param {() => unknown} act */
  const button = (key, act) => player && html`<${Button} label=${t(key)} act=${act} />`;
  const isOn = !match.result && match.id === state.game?.match;
  const deleted = html`<p class="note" role="status">${t("match.deleted")}</p>
    ${button("match.recover", () => send(`${path}/recover`).then(again))}`;
  /** @param {number} step */
  const kept = (step) => html`
    ${!match.result && button("match.resume", () => send(`${path}/resume`).then(toPlay))}
    <${Link} label=${t("review.open")} to="review/${match.id}" />${retryButton(state, match, step)}
    ${button("match.rename", () => openDialog(t("match.rename"), Rename, { match, again }))}
    ${!isOn && button("match.delete", () => send(path, {}, "DELETE").then(again))}
    ${player && download("page", `${path}/page`)}${download("text", `${path}/text`)}`;
  const photoAt = (/** @type {string} */ name) => player && address(`/photos/${name}`);
  return html`<${Replay} match=${match} ...${opening} photoAt=${photoAt}
    actions=${match.deleted ? () => deleted : kept} />`;
}

/** @param {{match: Match, again: () => void}} props */
function Rename({ match, again }) {
  const { data: known } = useAnswer("/players");
  /** @type {Table<string>} */
  const was = { title: match.title, ...match.players };
  /** Only what was changed is sent, since another screen may have changed the rest. @param {Table<string>} names */
  const changes = (names) => Object.fromEntries(Object.entries(names).filter(([key, name]) => name !== was[key]));
  return html`
    <${Form} label=${t("save")}
      act=${(/** @type {Table<string>} */ names) => send(`/matches/${match.id}`, changes(names), "PATCH").then(again)}>
      <${NameField} label=${t("match.title")} name="title" first=${match.title} />
      ${SIDES.map(
        (side) => html`<${NameField} label=${t(`new.${side}`)} name=${side} first=${match.players[side]}
        known=${known} />`,
      )}
      <p>${t("match.rename.text")}</p>
    <//>`;
}
