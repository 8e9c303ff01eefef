// A plate for each player: their name, and how many more characters they can lose.

import { thumbnail } from "../board/art.js";
import { SIDES } from "../board/places.js";
import { classes, html } from "../dom.js";
import { playerName, t } from "../text.js";

export const armies = (game) => SIDES.map((side) => plate(game, side));

function plate({ players, lost, losses_to_lose: most, to_act: toAct, result, score }, side) {
  const left = Math.max(0, most - lost[side]);
  const pips = Array.from({ length: most }, (_, index) => html("i", { class: index >= left && "lost" }));
  return html(
    "div",
    { class: classes("army", side, (toAct ?? result) === side && "active") },
    thumbnail(`${side}-soldier`),
    html("bdi", {}, playerName(players, side)),
    html("span", { class: "pips", role: "img", "aria-label": t("army.left", { left, most }) }, pips),
    score && html("b", {}, t("army.points", { points: score[side] })),
  );
}
