// The demo's visitor. Their gestures go to the virtual table, never to the referee, which only sees the camera.

import { useState } from "preact/hooks";
import { send } from "../api.js";
import { thumbnail } from "../board/art.js";
import { mark } from "../board/marks.js";
import { FILES, SIDES } from "../board/places.js";
import { attempt, openDialog } from "../dialog.js";
import { t, tileName } from "../text.js";
import { html } from "../ui.js";
import { Button, Card, Form, Select, worded } from "../widgets.js";
import { levelField } from "./new-game.js";

export const SHORT = { options: { variant: "first-five" } };

/** @param {string} name */
const gesture = (name, body = {}) => send(`/demo/${name}`, body);

/**
 * What the demo adds to the play screen: its `bar`, a `panel`, and a `scene` once the visitor has taken over.
 * @param {State} state
 */
export function useVisitor({ demo, game }) {
  const [picked, hold] = useState(/** @type {Loose | null | undefined} */ (null));
  if (!demo || game.mode === "direct") return null;
  const { playing, pieces = [], spares = {}, pads = {} } = demo;
  const script = () => gesture("script", { playing: !playing });
  if (playing) {
    const bar = html`
      <${Button} label=${t("demo.take-over")} picture="hand" look="primary" act=${script} />
      <${Button} label=${t("computer.play")} act=${() => openDialog(t("computer.play"), ComputerDialog)} />`;
    return { bar, panel: html`<${Card}><p>${t("demo.playing")}</p><//>` };
  }

  /** @param {Point} point */
  const pieceAt = ([x, y]) =>
    pieces.findLast(({ place }) => Math.abs(place[0] - x) < 0.5 && Math.abs(place[1] - y) < 0.5);
  // A tile that has been turned or flipped is still the one in hand.
  const held = picked?.place && !demo.busy ? pieceAt(picked.place) : picked;
  /** @param {Loose} piece @param {Point} target */
  function carry({ tile, place }, target) {
    hold(null);
    attempt(() =>
      place ? gesture("move", { source: place, target }) : gesture("put", { label: tile, place: target }),
    );
  }
  /** @type {import("../board/board.js").Hand} */
  const hand = {
    tap(point) {
      const piece = pieceAt(point);
      if (piece && piece === held) hold(null);
      else if (!held || (piece && held.place && !piece.tile.startsWith("block"))) hold(piece);
      else
        carry(
          held,
          point.map((along) => Math.floor(along) + 0.5),
        );
    },
    grab: (point) => [pieceAt(point)].map((piece) => (piece ? { tile: piece.tile, point: piece.place } : null))[0],
    drop: (target, { tile, point }) => carry({ tile, place: point }, target),
  };
  const place = held?.place;
  /** @param {string} name @param {string} picture @param {string} kind @param {object} body */
  const onTile = (name, picture, kind, body) =>
    html`<${Button} label=${t(`demo.${name}`)} picture=${picture} look="round" disabled=${!place}
      act=${() => gesture(kind, body)} />`;
  const bar = html`
    <${Button} label=${t("demo.throw")} look="primary" act=${() => gesture("throw")} />
    ${onTile("left", "left", "move", { source: place, target: place, quarters: -1 })}
    ${onTile("right", "right", "move", { source: place, target: place, quarters: 1 })}
    ${onTile("flip", "eye", "flip", { place })}${onTile("remove", "close", "remove", { place })}
    <${Button} label=${t("demo.play-on")} picture="play" look="round" act=${script} />`;

  /** @param {Loose} piece @param {string} key of its label */
  const pick = (piece, key, number = 0) => html`
    <${Button} label=${t(key, { tile: tileName(piece.tile), number })} picture=${thumbnail(piece.tile)} look="round"
      aria-pressed=${JSON.stringify(piece) === JSON.stringify(held)} act=${() => hold(piece)} />`;
  const aboard = pieces.filter(({ place: [, y] }) => y < 0 || y > 12);
  const panel = html`
    <${Card}>
      <details>
        <summary>${t("demo.more")}</summary>
        <p class="row">${Object.keys(spares).map((tile) => pick({ tile }, "demo.spare"))}</p>
        <p class="row">${aboard.map((piece, index) => pick(piece, "demo.aboard", index + 1))}</p>
        ${Object.entries(pads).map(
          ([side, x]) => html`
          <${Select} label=${t(`demo.pad-${side}`)} options=${FILES.map((file) => [file])} value=${FILES[Math.floor(x)]}
            onValue=${(/** @type {string} */ file) => gesture("slide", { side, file })} />`,
        )}
      </details>
    <//>`;
  const advice = held ? t("demo.holding", { tile: tileName(held.tile) }) : t("demo.yours");
  return { bar, panel, advice, scene: { hand, children: place && mark("chosen", place) } };
}

/** @param {Table<string>} answers */
const playComputer = ({ side, level }) => send("/games", { ...SHORT, computer: { [side]: level }, mode: "direct" });

/** The demo's offer: a short game on the page. */
const ComputerDialog = () => html`
  <${Form} label=${t("new.start")} act=${playComputer}>
    <${Select} label=${t("computer.side")} name="side" options=${worded("side", SIDES)} first="north" />
    ${levelField()}
  <//>`;
