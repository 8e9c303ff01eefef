// What lies beside the board, or below it on a phone: the odds, the calls, the players' last word and the devices.

import { send, tell } from "../api.js";
import { thumbnail } from "../board/art.js";
import { SIDES } from "../board/places.js";
import { warStanding, warTerms } from "../history/words.js";
import { icon } from "../icons.js";
import { useAnswer } from "../loading.js";
import { recall, remember } from "../preferences.js";
import { deviceList } from "../table.js";
import { percent, playerName, said, t } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";

const CALLS_SHOWN = 4; // about a turn

/** @param {{state: State}} props */
export function Side({ state: { game, role, calls, devices } }) {
  const { blocks, war, result, match } = game;
  const odds = !result && blocks.live_odds !== null && t("odds", { ...blocks, odds: percent(blocks.live_odds) });
  return html`
    <ul class="facts">
      ${odds && html`<li>${thumbnail("block-live")}${odds}</li>`}
      ${war && html`<li>${icon("flag")}<span>${warTerms(war)} · <bdi>${warStanding(war)}</bdi></span></li>`}
      ${result && match && html`<li>${icon("play")}<a href="#/match/${match}">${t("watch-replay")}</a></li>`}
    </ul>
    <ol class="calls" aria-label=${t("calls")}>${calls
      .slice(-CALLS_SHOWN)
      .map(({ text }) => html`<li>${said(text)}</li>`)}</ol>
    ${role === "player" && game.mode === "camera" && lastWord(game)}
    ${role !== "spectator" && !result && html`<${HouseRules} rules=${game.house_rules} />`}
    ${devices && deviceList(devices)}`;
}

/** @param {string} key of its label @param {boolean} on @param {() => unknown} act */
const toggle = (key, on, act) => html`<${Button} label=${t(key)} aria-pressed=${on} act=${act} once />`;

/** @param {Game} game */
function lastWord({ players, help, uses_tray: usesTray }) {
  const silent = SIDES.every((side) => help[side] === "log");
  async function toggleCalls() {
    if (!silent) remember("help", help);
    for (const side of SIDES) {
      const level = silent ? (recall("help")?.[side] ?? "hits") : "log";
      await send("/help", { side, level });
    }
  }
  return html`
    <section class="last-word">
      <h2>${t("word.title")}</h2>
      ${SIDES.map(
        (side) => html`
        <${Button} label=${t("word.back", { name: playerName(players, side) })}
          act=${() => tell("/back", { side })} once />`,
      )}
      ${toggle("word.no-tray", !usesTray, () => tell("/tray", { used: !usesTray }))}
      ${toggle("word.log", silent, toggleCalls)}
    </section>`;
}

/** @param {{rules: Table<string>}} props */
function HouseRules({ rules }) {
  const { data: options } = useAnswer("/options");
  const toggles = Object.entries(options ? rules : {}).map(([name, now]) => {
    const [usual, other] = options[name];
    return toggle(`word.${name}`, now === other, () =>
      tell("/house-rule", { name, value: now === other ? usual : other }),
    );
  });
  return html`<section class="last-word"><h2>${t("word.rules")}</h2>${toggles}</section>`;
}
