// The page's own words, from text/LANGUAGE.json. The referee's calls arrive from the server in every language.

export const LANGUAGES = { en: "English", cy: "Cymraeg" };

let current = "en";
let texts = {};

export const language = () => current;

export async function useLanguage(code) {
  texts = await (await fetch(`/static/text/${code}.json`)).json();
  current = document.documentElement.lang = code;
}

export function t(key, values = {}) {
  if (!(key in texts)) console.error(`No text for ${key}`);
  return (texts[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const said = (byLanguage) => byLanguage?.[current] ?? "";

export const playerName = (players, side) => players?.[side] || t(`side.${side}`);

export const percent = (share) => `${Math.round(share * 100)}%`;

export const dateAndTime = (moment) =>
  new Date(moment).toLocaleString(`${current}-GB`, { dateStyle: "medium", timeStyle: "short" });

/** "south-tank N" in words. */
export function tileName(tile) {
  const [label, facing] = tile.split(" ");
  const name = t(`tile.${label || "empty"}`);
  return facing ? t("tile.facing", { name, facing: t(`facing.${facing}`) }) : name;
}
