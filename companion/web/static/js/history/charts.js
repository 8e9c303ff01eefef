// Charts. Each carries its numbers as text too.

import { useState } from "preact/hooks";
import { SIDES } from "../board/places.js";
import { date, percent, t } from "../text.js";
import { html } from "../ui.js";

const START = 1500; // the rating of a newcomer
const SERIES = 6; // lines that can be told apart, each by a colour and a dash

/** @param {Drawn[]} labels @param {number[]} values */
export const bars = (labels, values, look = "", most = Math.max(1, ...values)) => html`
  <div class="bar-chart ${look}">
    ${values.map(
      (value, row) => html`<bdi>${labels[row]}</bdi>
      <i style=${{ width: percent(Math.min(1, value / most)) }} /><b>${value}</b>`,
    )}
  </div>`;

/** A stepped line for what each side has left, with a cursor at one step. @param {Match} match @param {number} now */
export function strengthChart({ steps, losses_to_lose: most }, now) {
  const lines = SIDES.map(
    (side) => html`<path class=${side} d="M0 0${steps.map(({ lost }, x) => `H${x}V${lost[side]}`).join("")}" />`,
  );
  return html`
    <svg class="chart" viewBox="0 -0.5 ${steps.length} ${most + 1}" preserveAspectRatio="none" role="img"
      aria-label=${t("replay.chart")}>
      ${lines}<path class="now" d="M${now} -1V${most + 1}" />
    </svg>`;
}

/** Each player's rating against the matches in order of time. The key chooses whose lines show. */
export function RatingChart(/** @type {{players: {name: string, history: number[][]}[]}} */ { players }) {
  const [shown, setShown] = useState(players.map((_, index) => index < SERIES));
  const moments = players.flatMap(({ history }) => history);
  const times = [...new Set(moments.map(([time]) => time))].sort((a, b) => a - b);
  const place = Object.fromEntries(times.map((time, index) => [time, index]));
  const low = Math.floor(moments.reduce((least, [, rating]) => Math.min(least, rating), START - 1) / 100) * 100;
  const high = Math.ceil(moments.reduce((most, [, rating]) => Math.max(most, rating), START + 1) / 100) * 100;
  const levels = [high, (high + low) / 2, low];
  /** @param {number[][]} history */
  function course(history) {
    const changes = history.map(([time, to]) => `H${place[time]}L${place[time] + 1} ${-to}`);
    return `M${place[history[0][0]]} ${-START}${changes.join("")}H${times.length}`;
  }
  return html`
    <div class="ratings">
      <div class="scale">${levels.map((level) => html`<span>${level}</span>`)}</div>
      <svg class="chart" viewBox="0 ${-high} ${times.length} ${high - low}" preserveAspectRatio="none" role="img"
        aria-label=${t("players.chart")}>
        ${levels.map((level) => html`<path class="now" d="M0 ${-level}H${times.length}" />`)}
        ${players.map(
          ({ history }, index) => shown[index] && html`<path class="series-${index % SERIES}" d=${course(history)} />`,
        )}
      </svg>
      <div class="ends"><span>${date(times[0])}</span><span>${date(times[times.length - 1])}</span></div>
    </div>
    <div class="key">
      ${players.map(
        ({ name }, index) => html`
        <label>
          <input type="checkbox" checked=${shown[index]}
            onChange=${() => setShown(shown.map((on, other) => on !== (other === index)))} />
          <svg class="chart" viewBox="0 -1 2 2" aria-hidden="true">
            <path class="series-${index % SERIES}" d="M0 0H2" />
          </svg>
          <bdi>${name}</bdi>
        </label>`,
      )}
    </div>`;
}
