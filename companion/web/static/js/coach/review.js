// The review of a match: the turn that lost it, the others that mattered, the chances, and luck against play.

import { useEffect, useState } from "preact/hooks";
import { Board } from "../board/board.js";
import { retryButton, withMatch } from "../history/match.js";
import { points, summary, versus } from "../history/words.js";
import { refused, useAnswer } from "../loading.js";
import { percent, playerName, said, t } from "../text.js";
import { html } from "../ui.js";
import { Button, Card, Link, Page } from "../widgets.js";

/**
 * @typedef {{text: Said, sketch: Sketch}} Played
 * @typedef {Scene & {turn: number, step: number, side: Side, text: Said, played: Played, better: Played | null}} Turn
 * @typedef {{verdict: Said, summary: Said[], chances: number[], luck_share: number | null, mistakes: Turn[],
 *   turning_point: Turn | null}} Report
 */

const ASK_MS = 500; // between questions, while the review is being made

export const Review = withMatch(Reviewed);

/** @param {Answer<Match> & {state: State}} props */
function Reviewed({ data: match, state }) {
  const { data, refusal, again } = useAnswer(`/matches/${match.id}/review`);
  /** @type {Report | undefined} */
  const review = data?.review;
  useEffect(() => {
    const timer = data && !review ? setTimeout(again, ASK_MS) : undefined;
    return () => clearTimeout(timer);
  }, [data]);
  if (refusal) return refused(refusal);
  if (!review) {
    const words = t("review.working");
    return html`<${Page} title=${versus(match)}><${Card}><p role="status">${words}</p>
      <progress value=${data?.progress ?? 0} aria-label=${words} /><//><//>`;
  }
  const { turning_point: lost, luck_share: luck, chances } = review;
  const turns = [...(lost ? [lost] : []), ...review.mistakes.filter(({ step }) => step !== lost?.step)];
  return html`
    <${Page} title=${versus(match)}>
      <${Card}>
        <p class="verdict">${said(review.verdict)}</p>
        <p class="quiet">${summary(match, points(match))}</p>
        <div class="row"><${Link} label=${t("title.match")} to="match/${match.id}" /><${Link} label=${t("nav.play")}
          to="play" /></div>
      <//>
      <div class="abreast">${turns.map((turn) => html`<${TurnCard} turn=${turn} match=${match} state=${state} />`)}
        </div>
      <${Card} title=${t("review.luck")}>
        ${chances.length > 1 && chart(chances, turns, match)}
        ${
          luck !== null &&
          html`
          <p class="ends"><b>${t("review.share.luck")}</b><b>${t("review.share.play")}</b></p>
          <div class="split" role="img"
            aria-label=${t("review.share", { luck: percent(luck), play: percent(1 - luck) })}>
            <div style=${{ width: percent(luck) }} />
          </div>`
        }
        ${review.summary.map((sentence) => html`<p>${said(sentence)}</p>`)}
        ${data.inferred_rolls > 0 && html`<p class="quiet">${t("review.inferred", { count: data.inferred_rolls })}</p>`}
      <//>
    <//>`;
}

/**
 * South's chance fills the chart from below, and north's from above.
 * @param {number[]} chances @param {Turn[]} marked @param {Match} match
 */
function chart(chances, marked, { players }) {
  const turns = chances.length - 1;
  const course = chances.map((chance, turn) => `${turn} ${1 - chance}`).join("L");
  const label = t("review.chart", {
    name: playerName(players, "south"),
    first: percent(chances[0]),
    last: percent(chances[turns]),
    turns,
  });
  /** @param {Side} side */
  const end = (side) => html`<p class="ends">${t("review.ahead", { name: playerName(players, side) })}</p>`;
  return html`
    ${end("south")}
    <div class="chances">
      <svg class="chart" viewBox="0 0 ${turns} 1" preserveAspectRatio="none" role="img" aria-label=${label}>
        <path class="below" d="M0 1L${course}V1z" /><path class="now" d="M0 .5H${turns}" />
          <path class="south" d="M${course}" />
      </svg>
      ${marked.map(
        ({ turn }) => html`<b aria-hidden="true"
        style=${{ left: percent(turn / turns), bottom: percent(chances[turn]) }}>${turn}</b>`,
      )}
    </div>
    ${end("north")}`;
}

/** @param {{turn: Turn, match: Match, state: State}} props */
function TurnCard({ turn, match, state }) {
  const { played, better, side, step } = turn;
  const [shown, show] = useState(better ?? played);
  /** @param {string} key @param {Played} play */
  const choice = (key, play) =>
    html`<${Button} label=${t(key)} aria-pressed=${play === shown} act=${() => show(play)} />`;
  return html`
    <${Card} title=${t("review.turn", { turn: turn.turn, name: playerName(match.players, side) })}>
      <p>${said(turn.text)}</p>
      <${Board} tiles=${turn.tiles} pads=${turn.pads} proposal=${shown.sketch} seat=${side} />
      ${better && html`<p class="row even">${choice("review.played", played)}${choice("review.better", better)}</p>`}
      <p role="status">${said(shown.text)}</p>
      <div class="row even"><${Link} label=${t("review.watch")} to="match/${match.id}/${step}/${side}" />
        ${retryButton(state, match, step, side)}</div>
    <//>`;
}
