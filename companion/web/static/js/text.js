// The page's own words, from the `screen` tables in companion/words. The referee's calls arrive in every language.

import { located, redraw } from "./ui.js";

/** @param {string} name @returns {Promise<Table<string>>} */
const catalogue = async (name) => (await fetch(located(`/static/text/${name}.json`))).json();

export const LANGUAGES = await catalogue("languages");
export let language = "en";
/** @type {Table<string>} */
let texts = {};

/** Change to this language, or else to the one that the browser prefers. @param {string} [wished] */
export async function changeLanguage(wished = "") {
  const code = [wished, ...navigator.languages.map((tag) => tag.slice(0, 2))].find((it) => it in LANGUAGES) ?? "en";
  texts = await catalogue(code);
  language = document.documentElement.lang = code;
  redraw();
}

/** @param {string} key @param {Table<unknown>} values */
export function t(key, values = {}) {
  if (!hasText(key)) console.error(`No text for ${key}`);
  return (texts[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
}

/** @param {string} key */
export const hasText = (key) => key in texts;

/** @param {Said | null} [byLanguage] */
export const said = (byLanguage) => byLanguage?.[language] ?? "";

/** @param {BySide<string>} players @param {Side} side */
export const playerName = (players, side) => players[side] || t(`side.${side}`);

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} seconds @param {"short"} [timeStyle] */
export const date = (seconds, timeStyle) =>
  new Date(seconds * 1000).toLocaleString([`${language}-GB`, "en-GB"], { dateStyle: "medium", timeStyle });

/** "south-tank N" in words. */
export function tileName(tile = "") {
  const [label, facing] = tile.replace("-numeral", "").split(" ");
  const name = t(`tile.${label || "empty"}`);
  return facing ? t("tile.facing", { name, facing: t(`facing.${facing}`) }) : name;
}

/** A line of game text, such as "move c2 c4 E", as the label of a button. @param {string} action */
export function actionName(action) {
  const [verb, first, second, third] = action.split(" ");
  if (verb === "deploy")
    return t("action.deploy", { kind: t(`kind.${first}`), square: second, facing: t(`facing.${third}`) });
  if (verb === "load") return t("action.load", { kinds: [...first].map((kind) => t(`kind.${kind}`)).join(", ") });
  if (verb === "move" && third) return t("action.move-turn", { first, second, facing: t(`facing.${third}`) });
  if (verb === "turn") return t("action.turn", { first, facing: t(`facing.${second}`) });
  if (verb === "take" && second) return t("action.take-slot", { second });
  return t(`action.${verb === "reveal" ? `reveal-${second}` : verb}`, { first, second });
}
