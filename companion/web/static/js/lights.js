// The key: each light as the LEDs show it, with its meaning and its marks, and the marks that only the page draws.

import { useEffect, useState } from "preact/hooks";
import { request, send } from "./api.js";
import { drawFire, drawMarks, drawProposal, SHAPES } from "./board/marks.js";
import { said, t } from "./text.js";
import { bringIntoView, html, wantsStillness } from "./ui.js";
import { Button } from "./widgets.js";

/** @typedef {{cell: number[], colour: number[], pattern: string}} Led */
/** @type {{beat: number, seconds: number, examples: {text: Said, cues: string[], leds: Led[]}[]}} */
const KEY = await request("/static/lights.json");
const LIT = KEY.examples.flatMap(({ cues }) => cues);
const BLANK = { paths: [], shots: [], slide: [], hit: [], placed: {}, faces: {}, blasts: [] };
const ALONG = [["a1", "c1"]];

/** @param {string} kind @param {Drawn} drawn */
const sample = (kind, drawn = drawMarks({ [kind]: ["a1"] }, 0), squares = 1) => html`
  <li data-kind=${kind}><svg viewBox="-.1 10.9 ${squares + 0.2} 1.2" aria-hidden="true">${drawn}</svg>
    ${t(`cue.${kind}`)}</li>`;

/** `playing` is the number of the example that the table is showing. */
export const Key = ({ playing = -1 }) => html`
  <ul class="lights-key">
    ${KEY.examples.map(
      ({ text, cues, leds }, index) => html`
      <li aria-current=${index === playing || null} ref=${index === playing ? bringIntoView : null}>
        <svg class="leds" viewBox="-1 -1.5 14 15" aria-hidden="true">
          <rect width="12" height="12" fill="#1c2a33" />${leds.map((led) => html`<${Lamp} ...${led} />`)}
        </svg>
        <div><p>${said(text)}</p><ul class="legend">${cues.filter((kind) => kind in SHAPES).map((kind) => sample(kind))}
          </ul></div>
      </li>`,
    )}
  </ul>
  <p>${t("key.marks")}</p>
  <ul class="legend">
    ${Object.keys(SHAPES)
      .filter((kind) => !LIT.includes(kind))
      .map((kind) => sample(kind))}
    ${sample("aim", drawMarks({ shots: ALONG }, 0), 3)}${sample("shot", drawFire({ ...BLANK, shots: ALONG }, false), 3)}
    ${sample("arrow", drawProposal({ ...BLANK, paths: ALONG, placed: { c1: "south-jeep E" } }), 3)}
  </ul>`;

/** @param {Led} led */
function Lamp({ cell: [x, y], colour, pattern }) {
  const levels = [...pattern].map((level) => Number(level) / 9).join(";");
  return html`
    <rect x=${x} y=${11 - y} width=".94" height=".94" rx=".25" fill="rgb(${colour.join()})">
      ${
        !wantsStillness() &&
        html`<animate attributeName="opacity" values=${levels} dur="${pattern.length * KEY.beat}s"
        calcMode="discrete" repeatCount="indefinite" />`
      }
    </rect>`;
}

/**
 * The table plays the same examples at the same pace, so the list can point along with it.
 * @param {{state: State}} props
 */
export function KeyDialog({ state }) {
  const [now, point] = useState({ playing: -1 });
  useEffect(() => {
    if (!KEY.examples[now.playing]) return;
    const timer = setTimeout(point, KEY.seconds * 1000, { playing: now.playing + 1 });
    return () => clearTimeout(timer);
  }, [now]);
  const play = () => send("/lights/key").then(() => point({ playing: 0 }));
  const atTable = state.role === "player" && state.game.mode === "camera";
  return html`${atTable && html`<${Button} label=${t("key.play")} picture="play" look="primary" act=${play} />`}
    <${Key} ...${now} />`;
}
