// The players' last word, and the ways of looking at the board. Each takes one tap.

import { get, tell } from "../api.js";
import { SIDES } from "../board/places.js";
import { html } from "../dom.js";
import { keyDialog } from "../lights.js";
import { recall, remember } from "../preferences.js";
import { playerName, t } from "../text.js";
import { button } from "../widgets.js";
import { hintButton } from "./computer.js";
import { dieDialog, moreDialog, moveDialog } from "./dialogs.js";
import { newGameDialog } from "./new-game.js";

// Each house rule's usual value, and its other one.
const HOUSE_RULES = {
  chain: ["one-step", "full"],
  crossfire: ["line", "off"],
  "own-targets": ["on", "off"],
  "after-zero": ["strict", "lenient"],
};

export const tool = (name, picture, action, options) =>
  button(t(`tool.${name}`), action, { picture, key: name, ...options });

export const undoTools = (canRedo) => [
  tool("undo", "undo", () => tell("/undo"), { once: true }),
  tool("redo", "redo", () => tell("/redo"), { once: true, disabled: !canRedo }),
];

/** Those that stay in view with the board. */
export function mainTools({ paused, over, canRedo }, view) {
  return [
    undoTools(canRedo),
    tool("die", "die", dieDialog, { disabled: over }),
    tool(paused ? "resume" : "pause", paused ? "play" : "pause", () => tell("/pause", { paused: !paused }), {
      key: "pause",
      once: true,
      look: paused && "primary",
    }),
    tool("more", "settings", () => moreDialog(view.state())),
  ];
}

export function otherTools({ playing, over, camera, fixed }, view) {
  return [
    playing && hintButton({ disabled: over }),
    playing && tool("move", "move", () => moveDialog(view.state().game), { disabled: over }),
    tool("seat", "seat", view.turn),
    playing && tool("camera", "camera", view.toggleCamera, { "aria-pressed": camera, disabled: fixed }),
    tool("key", "light", () => keyDialog(playing)),
    playing && tool("new", "new", () => newGameDialog(view.state()), { look: over && "primary" }),
  ];
}

const toggle = (key, label, on, action) => button(label, action, { key, once: true, "aria-pressed": on });

export function lastWord({ players, help, usesTray, rules }) {
  const back = (side) =>
    button(t("word.back", { name: playerName(players, side) }), () => tell("/back", { side }), {
      key: `back ${side}`,
      once: true,
    });
  const silent = SIDES.every((side) => help[side] === "log");
  async function toggleCalls() {
    if (!silent) remember("help", help);
    const level = (side) => ({ side, level: silent ? (recall("help")?.[side] ?? "hits") : "log" });
    await tell("/help", level("south"));
    await tell("/help", level("north"), "POST", (await get("/state")).revision);
  }
  return [
    choices(
      t("word.title"),
      SIDES.map(back),
      toggle("tray", t("word.no-tray"), !usesTray, () => tell("/tray", { used: !usesTray })),
      toggle("log", t("word.log"), silent, toggleCalls),
    ),
    houseRules(rules),
  ];
}

export function houseRules(rules) {
  const rule = ([name, [usual, other]]) =>
    toggle(`rule ${name}`, t(`word.${name}`), rules[name] === other, () =>
      tell("/house-rule", { name, value: rules[name] === other ? usual : other }),
    );
  return choices(t("word.rules"), Object.entries(HOUSE_RULES).map(rule));
}

const choices = (title, ...buttons) => html("section", { class: "last-word" }, html("h2", {}, title), buttons);
