// Starts the page: follows the table, and draws the screen that the address names.

import { useLayoutEffect } from "preact/hooks";
import { showing } from "./api.js";
import { Lesson, Lessons, TableLesson } from "./coach/lessons.js";
import { Review } from "./coach/review.js";
import { closeDialog, Overlays } from "./dialog.js";
import { Header, sectionOf } from "./header.js";
import { MatchScreen } from "./history/match.js";
import { Matches } from "./history/matches.js";
import { Players } from "./history/players.js";
import { Statistics } from "./history/statistics.js";
import { Wars } from "./history/wars.js";
import { follow } from "./live.js";
import { Play } from "./play/screen.js";
import { recall } from "./preferences.js";
import { Rules } from "./rules.js";
import { Wizard } from "./setup/screen.js";
import { speakNew } from "./sound.js";
import { TableScreen } from "./table.js";
import { changeLanguage, language, t } from "./text.js";
import { html, mount, redraw } from "./ui.js";
import { Card, Page } from "./widgets.js";

/** @param {string} title @param {string} text */
const message = (title, text) => () => html`<${Page} title=${t(title)}><${Card}><p>${t(text)}</p><//><//>`;

/** @type {Table<(props: Visit) => Drawn>} */
const SCREENS = {
  play: Play,
  setup: Wizard,
  matches: Matches,
  match: MatchScreen,
  review: Review,
  players: Players,
  wars: Wars,
  statistics: Statistics,
  rules: Rules,
  lessons: Lessons,
  lesson: Lesson,
  "table-lesson": TableLesson,
  table: TableScreen,
  waiting: message("title.waiting", "waiting"),
  locked: message("locked.title", "locked.text"),
};

/** @type {State | undefined} */
let state;
let offline = false;

/**
 * The screen's name and the rest of its address. Under Play, the table says which screen it is.
 * @param {State} state
 */
function destination(state) {
  const [, name, ...parts] = location.hash.split("/");
  if (state.role === "stranger") return ["locked"];
  if (name !== "play" && sectionOf(state, name)) return [name, ...parts];
  return [state.setup ? "setup" : state.lesson ? "table-lesson" : state.game ? "play" : "waiting"];
}

/** @param {{state: State}} props */
function App({ state }) {
  const [name, ...parts] = destination(state);
  const key = [name, ...parts].join("/");
  document.title = `${t(`title.${name}`)} · Island`;
  useLayoutEffect(() => scrollTo(0, 0), [key]);
  return html`
    <${Header} state=${state} section=${sectionOf(state, name) ?? "play"} />
    <main tabindex="-1" class=${offline && "offline"}><${SCREENS[name]} key=${key} state=${state} parts=${parts} />
      </main>
    <${Overlays} state=${state} />`;
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  closeDialog();
  document.querySelector("main")?.focus({ preventScroll: true });
});
await changeLanguage(recall("language") ?? "");
mount(
  () =>
    html`<div id="offline" role="alert">${offline && t(state?.role === "seated" ? "offline.seat" : "offline")}</div>
      ${state && html`<${App} state=${state} />`}`,
);

follow(
  (/** @type {State} */ next) => {
    if (state?.game && !next.game) closeDialog(); // it may be drawn from the game
    [state, offline] = [next, false];
    // A table that is not set to English greets in its language, until this browser chooses for itself.
    if (!["en", language].includes(next.language) && !recall("language")) changeLanguage(next.language);
    showing(next);
    speakNew(next.speech);
    redraw();
  },
  () => {
    offline = true;
    speakNew([]);
    redraw();
  },
  () => {
    [state, offline] = [/** @type {State} */ ({ role: "stranger" }), false];
    closeDialog();
  },
);
