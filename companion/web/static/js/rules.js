// How to play, from an empty table to the score, with a diagram for each step.

import { thumbnail } from "./board/art.js";
import { Board } from "./board/board.js";
import { FACES, FILES } from "./board/places.js";
import { Key } from "./lights.js";
import { t } from "./text.js";
import { html } from "./ui.js";
import { Card, Link, Page, paragraphs } from "./widgets.js";

const PIECES = ["south-soldier", "south-jeep", "south-tank", "block", "block-live", "block-safe"];

/** @param {Iterable<string>} files @param {number[]} ranks */
const squares = (files, ranks) => [...files].flatMap((file) => ranks.map((rank) => file + rank));
const BLOCKS = Object.fromEntries("a5 b9 c7 e4 f10 g6 h3 i8 k11 l2".split(" ").map((square) => [square, "block"]));
const ARMIES = {
  ...{ b2: "south-soldier N", d2: "south-tank N", f1: "south-jeep N", i2: "south-soldier N", k1: "south-jeep W" },
  ...{ b11: "north-jeep S", d12: "north-soldier S", e11: "north-tank S", h11: "north-soldier S", j11: "north-jeep S" },
};
/** @param {string} slots */
const pads = (slots) => ({ south: { centre: "c", slots }, north: { centre: "j", slots } });
const STRIP = [0, 9, 7, 3]; // shows a1 to g3
const SHORE = [0, 10, 9, 3.1]; // shows a1 to i2, with south's pad

// The diagrams of each topic, by the name of their caption.
const TOPICS = {
  table: { table: { pads: pads("....."), marks: { place: squares(FILES, [1, 2, 11, 12]) } } },
  setup: { setup: { tiles: { ...BLOCKS, ...ARMIES }, pads: pads("SJSTS") } },
  turn: {},
  move: { move: { part: STRIP, tiles: { b2: "south-jeep E", f3: "block" }, marks: { move: ["d2", "e2"] } } },
  zero: {
    launch: { part: SHORE, tiles: { d1: "south-tank N" }, pads: { south: { centre: "c", slots: "SJS.S" } } },
    slide: { part: SHORE, pads: { south: { centre: "c", slots: "SJSTS" } }, marks: { slide: [["south", "g"]] } },
  },
  shots: {
    crossfire: {
      part: STRIP,
      tiles: { b2: "south-tank E", d2: "north-soldier N", f2: "north-jeep S" },
      marks: { hit: ["f2"], shots: [["b2", "f2"]] },
    },
    shielded: { part: STRIP, tiles: { b2: "south-tank E", d2: "block", f2: "north-jeep S" } },
  },
  blocks: {
    blast: {
      part: STRIP,
      tiles: { b2: "south-jeep E", e2: "block-live", f3: "north-tank S" },
      marks: { blast: squares("def", [1, 2, 3]), shots: [["b2", "e2"]] },
    },
  },
  stuck: {},
  points: {},
  rulings: {},
};

export const Rules = () => html`
  <${Page} title=${t("title.rules")}>
    <p><${Link} label=${t("lesson.invite")} to="lessons" look="primary" /></p>
    <div class="columns">
      <${Card} title=${t("rules.aim")}>${paragraphs("rules.aim.text")}<//>
      <${Card} title=${t("rules.pieces")}>
        ${paragraphs("rules.pieces.text")}
        <ul class="legend">${PIECES.map(
          (it) => html`<li>${thumbnail(it)}${t(`rules.piece.${it.replace("south-", "")}`)}
          </li>`,
        )}</ul>
        ${paragraphs("rules.die.text")}
        <ul class="legend">${FACES.map((face) => html`<li>${thumbnail(`die-${face}`)}${face}</li>`)}</ul>
      <//>
      ${Object.entries(TOPICS).map(
        ([topic, diagrams]) => html`
        <${Card} title=${t(`rules.${topic}`)}>
          ${paragraphs(`rules.${topic}.text`)}
          ${Object.entries(diagrams).map(
            ([name, scene]) => html`
            <figure><${Board} ...${scene} /><figcaption>${t(`rules.figure.${name}`)}</figcaption></figure>`,
          )}
        <//>`,
      )}
      <${Card} title=${t("key.title")}><${Key} /><//>
    </div>
  <//>`;
