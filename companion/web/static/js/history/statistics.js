// Sums over the finished matches.

import { thumbnail } from "../board/art.js";
import { FACES } from "../board/places.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Card, Rows } from "../widgets.js";
import { bars } from "./charts.js";
import { historyScreen } from "./frame.js";

/**
 * @typedef {Table<number> & {name: string, losses: Table<number>}} Totals
 * @typedef {{players: string[], wins: number[]}} Rivalry
 */

const COLUMNS = ["played", "won", "drawn", "lost", "points", "hits", "missed", "fouls"];
const CHARTED = 8; // players and rivalries; the table has them all

export const Statistics = historyScreen("statistics", "/statistics", Sums);

/**
 * @param {Answer<{matches: number, players: Totals[], head_to_head: Rivalry[], die: {rolls: number[], verdict:
 *   string}}>} props
 */
function Sums({ data: { matches, players, head_to_head: rivalries, die } }) {
  if (!matches) return html`<${Card}><p>${t("stats.none")}</p><//>`;
  const total = (/** @type {(player: Totals) => number} */ count) =>
    players.reduce((sum, player) => sum + count(player), 0);
  /** @param {string} column */
  function leaders(column) {
    const ranked = [...players].sort((one, other) => other[column] - one[column]).slice(0, CHARTED);
    return bars(
      ranked.map(({ name }) => name),
      ranked.map((player) => player[column]),
    );
  }
  const pace = (/** @type {Totals} */ player) => player.seconds_per_turn?.toFixed(0) ?? "–";
  const causes = Object.keys(players[0]?.losses ?? {});
  const sums = ["hits", "missed", "fouls"].map((column) => [t(`stats.${column}`), total((player) => player[column])]);
  return html`
    <${Card}>
      <dl class="figures">${[[t("title.matches"), matches], ...sums].map(
        ([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`,
      )}</dl>
    <//>
    <div class="columns">
      <${Card} title=${t("stats.wins")}>${leaders("won")}<//>
      <${Card} title=${t("stats.points")}>${leaders("points")}<//>
      <${Card} title=${t("stats.losses")}>
        ${bars(
          causes.map((cause) => t(`loss.${cause}`)),
          causes.map((cause) => total(({ losses }) => losses[cause])),
        )}
      <//>
      <${Card} title=${t("stats.die")}>
        ${bars(
          FACES.map((face) => thumbnail(`die-${face}`, `${face}`)),
          die.rolls,
        )}
        <p>${t(`die.${die.verdict.replaceAll(" ", "-")}`)}</p>
      <//>
      ${
        rivalries.length > 0 &&
        html`
        <${Card} title=${t("stats.rivals")}>
          ${rivalries.slice(0, CHARTED).map((it) => bars(it.players, it.wins, "rivals"))}<//>`
      }
    </div>
    <${Card} title=${t("stats.players")}>
      <${Rows} caption=${t("title.statistics")}
        headings=${["player", ...COLUMNS, "pace"].map((column) => t(`stats.${column}`))}
        rows=${players.map((it) => [it.name, ...COLUMNS.map((column) => it[column]), pace(it)])} />
    <//>`;
}
