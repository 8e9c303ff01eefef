// The lessons: their list, one solved on the page, which leaves the table alone, and one on the real board.

import { useState } from "preact/hooks";
import { get, Refusal, request, tell } from "../api.js";
import { Board } from "../board/board.js";
import { Loaded, refused } from "../loading.js";
import { choicesOf, telling } from "../play/bar.js";
import { useChoice } from "../play/choosing.js";
import { recall, remember } from "../preferences.js";
import { Banner, Tabletop } from "../tabletop.js";
import { said, t } from "../text.js";
import { html } from "../ui.js";
import { Button, Card, Link, Page } from "../widgets.js";

/** @type {string[]} */
const LESSONS = await request("/static/lessons.json");

/** @param {Visit} props */
export function Lessons({ state: { role, game, demo } }) {
  const atTable = role === "player" && game?.mode === "camera" && !demo;
  /** @param {string} name @param {number} index */
  const entry = (name, index) => html`
    <${Card} title="${index + 1}. ${t(`lesson.${name}`)}">
      <p>${t(`lesson.${name}.rule`)}</p>
      <div class="row">
        <${Link} label=${t("lesson.on-page")} to="lesson/${name}" look="primary" />
        ${
          atTable &&
          html`<${Button} label=${t("lesson.at-table")}
          act=${() => tell(`/lessons/${name}`).then(() => location.assign("#/play"))} />`
        }
        ${recall(`lesson-${name}`) && html`<b>✓ ${t("lesson.done")}</b>`}
      </div>
    <//>`;
  return html`<${Page} title=${t("title.lessons")}><p>${t("lesson.safe")}</p><div class="abreast">${LESSONS.map(entry)}
    </div><//>`;
}

/** @param {{name: string, text: string, verdict: unknown, scene: object, bar: Drawn, tools: Drawn}} props */
const Frame = ({ name, text, verdict, scene, bar, tools }) => html`
  <${Tabletop} top=${html`<h1>${t(`lesson.${name}`)}</h1>`} board=${html`<${Board} ...${scene} />`} tools=${tools}
    banner=${html`<${Banner} look=${verdict}><p>${t(`lesson.${name}.rule`)}</p><p class="prompt">${text}</p><//>`}
    bar=${html`<div class="bar">${bar}</div>`} />`;

/** @param {string} name */
const afterMiss = (name) => `${t("lesson.missed")} ${t(`lesson.${name}.hint`)}`;

/** @param {Visit} props */
export const Lesson = ({ parts: [name] }) =>
  LESSONS.includes(name)
    ? html`<${Loaded} path="/static/lessons/${name}.json" as=${Solving} name=${name} />`
    : refused();

/** @param {Answer<Playable & {verdict: "solved" | "missed" | null}> & {name: string}} props */
function Solving({ data, name }) {
  const start = { game: data, played: "", answered: false };
  const [{ game, played, answered }, setAttempt] = useState(start);
  const choice = useChoice(game, "south", async (action) => {
    const found = await get(`/static/lessons/${name}.json`, { played: `${played},${action}` });
    if (found.refused) throw new Refusal({ error: "refused", text: found.refused });
    if (found.verdict === "solved") remember(`lesson-${name}`, true);
    setAttempt({ game: found, played: `${played},${action}`, answered: answered && !found.verdict });
  });
  const { verdict } = game;
  const next = LESSONS[LESSONS.indexOf(name) + 1];
  const again = (look = "") =>
    html`<${Button} label=${t("lesson.again")} look=${look} act=${() => setAttempt(start)} />`;
  const onward = html`<${Link} label=${t(next ? "lesson.next" : "nav.play")} to=${next ? `lesson/${next}` : "play"}
    look="primary" />`;
  const showAnswer = () => setAttempt({ ...(verdict ? start : { game, played }), answered: true });
  return html`
    <${Frame} name=${name} verdict=${verdict}
      text=${verdict === "missed" ? afterMiss(name) : t(`lesson.${name}.${verdict ?? "task"}`)}
      scene=${{ ...game, ...(!verdict && choice.scene), proposal: answered ? game.proposal : null }}
      bar=${verdict === "missed" ? again("primary") : verdict ? onward : choice.buttons()}
      tools=${html`<${Button} label=${t("lesson.show")} act=${showAnswer} />${again()}<${Link} label=${t("lesson.all")}
        to="lessons" />`} />`;
}

/** It takes the place of the game's screen, and shows what the lights do. @param {Visit} props */
export function TableLesson({ state: { lesson, game, role } }) {
  if (!lesson) return null;
  const { name, stage, missed, question } = lesson;
  /** @param {string} key */
  const ending = (key) => html`<${Button} label=${t(key)} act=${() => tell("/lessons", {}, "DELETE")} />`;
  /** @type {Table<Drawn>} */
  const buttons = { solving: telling("lesson.again", "/undo"), clearing: ending("lesson.end-now") };
  const bar = question ? choicesOf(question) : (buttons[stage] ?? telling("lesson.laid-out", "/accept"));
  return html`
    <${Frame} name=${name} verdict=${missed ? "missed" : stage} scene=${lesson} bar=${role === "player" && bar}
      text=${[missed && afterMiss(name), said(game.blind?.text), ...lesson.text.map(said)].filter(Boolean).join(" ")}
      tools=${role === "player" && ["laying-out", "solving"].includes(stage) && ending("lesson.leave")} />`;
}
