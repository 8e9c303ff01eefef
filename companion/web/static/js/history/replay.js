// One past match, action by action, with its fouls and photos.

import { useEffect, useState } from "preact/hooks";
import { Board } from "../board/board.js";
import { Banner, plates, Tabletop, tool, useSeat } from "../tabletop.js";
import { said, t } from "../text.js";
import { classes, html } from "../ui.js";
import { Button, Card } from "../widgets.js";
import { strengthChart } from "./charts.js";
import { Photo } from "./photo.js";
import { points, summary, versus } from "./words.js";

const STEP_MS = 700; // for each action while it plays: time for a tile to slide

/**
 * `photoAt` gives a photo's address by its name, if it is to be had, and `actions` the buttons for a step.
 * @param {{match: Match, first?: number, side?: Side,
 *   photoAt: (name: string) => unknown, actions?: (step: number) => Drawn}} props
 */
export function Replay({ match, first = 0, side, photoAt, actions }) {
  const { steps, incidents } = match;
  const end = steps.length - 1;
  const [{ wanted, running }, go] = useState({ wanted: first, running: false });
  const now = Math.min(Math.max(Math.floor(wanted), 0), end);
  const jump = (/** @type {number} */ wanted) => go({ wanted, running: false });
  useEffect(() => {
    const timer = running ? setTimeout(go, STEP_MS, { wanted: now + 1, running: now + 1 < end }) : undefined;
    return () => clearTimeout(timer);
  }, [now, running]);
  const { seat, turning } = useSeat(side && [side]);

  const step = steps[now];
  const here = incidents.filter((found) => found.step === now);
  const wrong = here.flatMap((found) => (found.overruled || found.withdrawn ? [] : found.squares));
  const fouls = incidents.filter((found) => found.kind === "foul" && !found.overruled);
  const called = here.filter((found) => found.kind === "foul");
  const nextFoul = () => jump((fouls.find((foul) => foul.step > now) ?? fouls[0]).step);
  const run = () => go({ wanted: now === end ? 0 : now, running: !running });
  const latest = incidents.findLast((found) => found.kind === "photo" && !found.withdrawn && found.step <= now);
  const how = step.how === "inferred" ? ` (${t("replay.inferred")})` : "";
  const caption = `${now} / ${end} · ${said(step.text) || t("replay.start")}${how}`;
  /** @param {string} name @param {() => unknown} act */
  const control = (name, act, picture = name, more = {}) =>
    html`<${Button} label=${t(`replay.${name}`)} picture=${picture} look="round" act=${act} ...${more} />`;
  /** @param {Incident | undefined} incident @param {string} key */
  const photo = (incident, key) => html`<${Photo} src=${incident?.photo && photoAt(incident.photo)} alt=${t(key)} />`;
  const note = (/** @type {Incident} */ { text, overruled }) =>
    text &&
    html`<p class=${classes("note", overruled && "overruled")}>${
      overruled && html`<b>${t("replay.overruled")}</b>`
    } ${said(text)}</p>`;

  return html`
    <${Tabletop} top=${plates({ ...match, ...step, turn: step.to_act })}
      board=${html`<${Board} ...${step} marks=${{ wrong }} seat=${seat} />`}
      banner=${html`<${Banner} look=${step.to_act} at=${step}><p class="prompt">${caption}</p>${here.map(note)}<//>`}
      bar=${html`
        <div class="bar">
          <input type="range" min="0" max=${end} value=${now} aria-label=${t("replay.slider")} aria-valuetext=${caption}
            onInput=${(/** @type {Changed} */ { currentTarget }) => jump(currentTarget.valueAsNumber)} />
          ${fouls.length > 0 && control("foul", nextFoul, "flag")}
        </div>`}
      tools=${html`
        ${control("back", () => jump(now - 1))}
        ${control("play", run, "play", { "aria-pressed": running })}
        ${control("forward", () => jump(now + 1))}${turning}
        ${tool("more", "more", () => document.querySelector(".side")?.scrollIntoView(), { look: "to-side" })}`}>
      ${called.length ? called.map((foul) => photo(foul, "foul.photo")) : photo(latest, "replay.photo")}
      <${Card}>
        <h1>${versus(match)}</h1>
        <p class="quiet">${summary(match, points(match))}</p>
        ${strengthChart(match, now)}
        <div class="row even">${actions?.(now)}</div>
      <//>
    <//>`;
}
