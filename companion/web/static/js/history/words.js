// Past matches and wars in words.

import { date, playerName, t } from "../text.js";

/** @param {Listed} match */
export const versus = ({ players }) =>
  t("versus", { one: playerName(players, "south"), other: playerName(players, "north") });

/** @param {Listed} match */
export const points = ({ score }) => score && `${score.south} – ${score.north}`;

/** The outcome, something more, the title and the date. @param {Listed} match @param {string | null} more */
export function summary({ result, players, state, title, started }, more) {
  const outcome =
    result === "draw" ? t("result.draw") : result && t("result.won", { name: playerName(players, result) });
  return [outcome ?? t(`match.${state}`), more, title, date(started, "short")].filter(Boolean).join(" · ");
}

/** @param {War} war */
export const warTerms = ({ kind, target }) => t(`war.terms.${kind}`, { target });

/** @param {War} war */
export const warTitle = ({ name, players: [one, other] }) => name || t("versus", { one, other });

/** @param {War} war */
export function warStanding(war) {
  if (war.over) return war.winner ? t("war.won", { name: war.winner }) : t("war.level");
  const [one, other] = war.kind === "best-of" ? war.wins : war.points;
  return `${war.players[0]} ${one} – ${other} ${war.players[1]}`;
}
