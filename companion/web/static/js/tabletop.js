// The layout of every screen that is built round the board. On a phone all but its children share one screenful.

import { useState } from "preact/hooks";
import { thumbnail } from "./board/art.js";
import { otherSide, SIDES } from "./board/places.js";
import { openNotice } from "./dialog.js";
import { recall, remember } from "./preferences.js";
import { playerName, t } from "./text.js";
import { bringIntoView, classes, html } from "./ui.js";
import { Button } from "./widgets.js";

/** @param {Parent & Record<"top" | "board" | "banner" | "bar" | "tools", Drawn>} props */
export const Tabletop = ({ top, board, banner, bar, tools, children, ...attributes }) => html`
  <div class="tabletop" ...${attributes}>
    <div class="in-view">
      <div class="top">${top}</div>
      ${board}${banner}
      <div class="bars" role="group" aria-label=${t("direct.bar")}>${bar}</div>
      <div class="tools">${tools}</div>
    </div>
    <div class="side">${children}</div>
  </div>`;

/**
 * What is being said, beside the roll. One that has been used stays, faded.
 * @param {Parent & {look?: string, at?: Position}} props
 */
export function Banner({ look, at, children }) {
  const face = at?.roll ?? at?.last?.roll ?? null;
  const used = at?.roll === null;
  return html`
    <div class=${classes("banner", look)} role="status">
      <div>${openNotice() && html`<p class="notice" ref=${bringIntoView}>${openNotice()}</p>`}${children}</div>
      ${
        face !== null &&
        html`<p class=${classes("die", used && "used")}>
        ${thumbnail(`die-${face}`, t(used ? "die.last" : "die.shows", { face }))}</p>`
      }
    </div>`;
}

/** Each player's name and losses, and whose turn it is. @param {Armies & Position & {turn: Side | null}} game */
export const plates = ({ players, lost, losses_to_lose: most, turn, result, score }) =>
  SIDES.map(
    (side) => html`
    <div class=${classes("army", side, (turn ?? result) === side && "active")}>
      <bdi>${playerName(players, side)}</bdi>
      <span class="pips" role="img" aria-label=${t("army.lost", { lost: lost[side], most })}>
        ${Array.from({ length: most }, (_, pip) => html`<i class=${pip >= most - lost[side] && "lost"} />`)}
      </span>
      <small>${score ? t("army.points", { points: score[side] }) : turn === side && t("army.turn")}</small>
    </div>`,
  );

/** One of the row of tools. @param {string} name @param {string} picture @param {() => unknown} act */
export const tool = (name, picture, act, more = {}) =>
  html`<${Button} label=${t(`tool.${name}`)} picture=${picture} act=${act} ...${more} />`;

/** The side at the bottom, and the tool that turns the board. A screen that plays one side starts from that one. */
export function useSeat(/** @type {Side[]} */ sides = []) {
  const [turnedFrom, setTurnedFrom] = useState("");
  const own = sides.length === 1 && sides[0];
  /** @type {Side} */
  const seat = own ? (turnedFrom === own ? otherSide(own) : own) : (recall("seat") ?? "south");
  const turn = () => (own ? setTurnedFrom(seat === own ? own : "") : remember("seat", otherSide(seat)));
  return { seat, turning: tool("seat", "seat", turn) };
}
