// The page's own words, from companion/words/*/screen.toml. The referee's calls arrive from the server in every language.

import { located } from "./bundle.js";

export const LANGUAGES = await (await fetch(located("/static/text/languages.json"))).json();

let current = "en";
let texts = {};

export const language = () => current;

export async function useLanguage(code) {
  texts = await (await fetch(located(`/static/text/${code}.json`))).json();
  current = document.documentElement.lang = code;
}

export function t(key, values = {}) {
  if (!(key in texts)) console.error(`No text for ${key}`);
  return (texts[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const hasText = (key) => key in texts;

export const said = (byLanguage) => byLanguage?.[current] ?? "";

export const playerName = (players, side) => players?.[side] || t(`side.${side}`);

export const percent = (share) => `${Math.round(share * 100)}%`;

export const dateAndTime = (seconds) =>
  new Date(seconds * 1000).toLocaleString(`${current}-GB`, { dateStyle: "medium", timeStyle: "short" });

export const day = (seconds) => new Date(seconds * 1000).toLocaleDateString(`${current}-GB`, { dateStyle: "medium" });

/** "south-tank N" in words. */
export function tileName(tile) {
  const [label, facing] = tile.replace("-numeral", "").split(" ");
  const name = t(`tile.${label || "empty"}`);
  return facing ? t("tile.facing", { name, facing: t(`facing.${facing}`) }) : name;
}

/** A line of game text, such as "move c2 c4 E", as the label of a button. */
export function actionName(action) {
  const [verb, first, second, third] = action.split(" ");
  const facing = (letter) => t(`facing.${letter}`);
  if (verb === "deploy") return t("action.deploy", { kind: t(`kind.${first}`), square: second, facing: facing(third) });
  if (verb === "load") return t("action.load", { kinds: [...first].map((kind) => t(`kind.${kind}`)).join(", ") });
  if (verb === "move" && third) return t("action.move-turn", { first, second, facing: facing(third) });
  if (verb === "turn") return t("action.turn", { first, facing: facing(second) });
  if (verb === "take" && second) return t("action.take-slot", { second });
  if (verb === "reveal") return t(`action.reveal-${second}`, { first });
  return t(`action.${verb}`, { first, second });
}

export const warTerms = ({ kind, target }) => t(`war.terms.${kind}`, { target });
