// Starts the page: follows the table, and shows the screen that the address names.

import { showing } from "./api.js";
import { lessonScreen, lessonsScreen } from "./coach/lessons.js";
import { reviewScreen } from "./coach/review.js";
import { tableLessonScreen } from "./coach/table-lesson.js";
import { html, region, replace } from "./dom.js";
import { header, isOpenTo } from "./header.js";
import { matchScreen } from "./history/match.js";
import { matchesScreen } from "./history/matches.js";
import { playersScreen } from "./history/players.js";
import { statisticsScreen } from "./history/statistics.js";
import { warsScreen } from "./history/wars.js";
import { follow } from "./live.js";
import { playScreen } from "./play/screen.js";
import { recall, remember } from "./preferences.js";
import { rulesScreen } from "./rules.js";
import { setupScreen } from "./setup/screen.js";
import { speakNew } from "./speech.js";
import { tableScreen } from "./table.js";
import { LANGUAGES, language, t, useLanguage } from "./text.js";
import { card, page } from "./widgets.js";

// A screen is made from the rest of the address and the state. It has an `element`,
// and perhaps a `show` that takes each new state.
const SCREENS = {
  play: playScreen,
  setup: setupScreen,
  matches: matchesScreen,
  match: matchScreen,
  review: reviewScreen,
  players: playersScreen,
  wars: warsScreen,
  statistics: statisticsScreen,
  rules: rulesScreen,
  lessons: lessonsScreen,
  lesson: lessonScreen,
  "table-lesson": tableLessonScreen,
  table: tableScreen,
  locked: () => ({ element: page(t("locked.title"), card(null, html("p", {}, t("locked.text")))) }),
};

const main = document.querySelector("main");
const offline = region(document.getElementById("offline"), (text) => text);
const top = region(document.querySelector("header"), (data) => header(data, changeLanguage));
let state, screen, screenKey;

function destination() {
  const [, name, argument] = location.hash.split("/");
  if (state.role === "stranger") return ["locked"];
  const allowed = state.role === "player" ? Object.hasOwn(SCREENS, name) : isOpenTo(state.role, name);
  if (allowed && !["play", "setup", "table-lesson", "locked"].includes(name)) return [name, argument];
  return [state.setup ? "setup" : state.lesson ? "table-lesson" : "play"];
}

function show() {
  if (!state) return;
  const [name, argument] = destination();
  const key = JSON.stringify([name, argument, language(), state.role, state.seat, name === "play" && state.game?.mode]);
  if (key !== screenKey) {
    screenKey = key;
    screen = SCREENS[name](argument, state);
    replace(main, screen.element);
    document.title = `${t(`title.${name}`)} · Island`;
  }
  top.show({ name, role: state.role, language: language() });
  screen.show?.(state);
}

async function changeLanguage(code) {
  await useLanguage(code);
  remember("language", code);
  show();
}

addEventListener("hashchange", () => {
  document.querySelectorAll("dialog").forEach((open) => open.close());
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});

const wished = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
await useLanguage(wished.find((code) => code in LANGUAGES) ?? "en");

follow({
  async onState(next) {
    state = next;
    // A table that is not set to English greets in its language, until this browser chooses for itself.
    const greeting = state.language ?? "en";
    if (!["en", language()].includes(greeting) && !recall("language")) await useLanguage(greeting);
    offline.show(null);
    showing(state);
    show();
    speakNew(state.calls);
  },
  onLost: () => offline.show(t("offline")),
  onLocked() {
    state = { role: "stranger" };
    offline.show(null);
    show();
  },
});
