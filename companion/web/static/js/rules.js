// The rules in brief, and what the board's marks mean.

import { thumbnail } from "./board/art.js";
import { board } from "./board/board.js";
import { NAMED_CUES, drawCues } from "./board/cues.js";
import { html, svg } from "./dom.js";
import { t } from "./text.js";
import { card, page } from "./widgets.js";

const TOPICS = ["aim", "setup", "move", "zero", "shots", "blocks", "stuck", "points", "rulings"];
const PIECES = ["south-soldier", "south-jeep", "south-tank", "block", "block-live", "block-safe"];

// Each fits the squares a1 to g3.
const EXAMPLES = {
  move: { tiles: { b2: "south-jeep E", f3: "block" }, cues: { move: ["d2", "e2"] } },
  shots: {
    tiles: { b2: "south-tank E", d2: "north-soldier N", f2: "north-jeep S" },
    cues: { hit: ["f2"], shots: [["b2", "f2"]] },
  },
  blocks: {
    tiles: { b2: "south-jeep E", e2: "block-live", f3: "north-tank S" },
    cues: { blast: [..."def"].flatMap((file) => [1, 2, 3].map((rank) => file + rank)), shots: [["b2", "e2"]] },
  },
};

export function rulesScreen() {
  const pieces = PIECES.map((label) =>
    html("li", {}, thumbnail(label), t(`rules.piece.${label.replace("south-", "")}`)),
  );
  const marks = NAMED_CUES.map((kind) => html("li", {}, mark(kind), t(`cue.${kind}`)));
  const legend = (title, items) => card(title, html("ul", { class: "legend" }, items));
  const cards = [legend(t("rules.pieces"), pieces), TOPICS.map(topic), legend(t("rules.marks"), marks)];
  return { element: page(t("title.rules"), html("div", { class: "columns" }, cards)) };
}

function topic(name) {
  const paragraphs = t(`rules.${name}.text`)
    .split("\n")
    .map((paragraph) => html("p", {}, paragraph));
  return card(t(`rules.${name}`), paragraphs, name in EXAMPLES && example(EXAMPLES[name]));
}

function example(view) {
  const { element, show } = board();
  show({ ...view, part: [0, 9, 7, 3] });
  return element;
}

const mark = (kind) =>
  svg("svg", { viewBox: "-0.15 10.85 1.3 1.3", "aria-hidden": true }, drawCues({ cues: { [kind]: ["a1"] } }));
