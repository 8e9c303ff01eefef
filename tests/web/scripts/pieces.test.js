import assert from "node:assert/strict";
import { test } from "node:test";
import { followed, piecesOf } from "../../../companion/web/static/js/board/pieces.js";

const after = (before, tiles, pads = {}) => followed(before, piecesOf({ tiles, pads }));
const on = (pieces, place) => pieces.find((piece) => piece.place === place);

test("the tile that moved slides, even past its twin", () => {
  const before = after([], { a1: "south-jeep E", f2: "south-jeep N" });
  const now = after(before, { f1: "south-jeep E", f2: "south-jeep N" });
  assert.deepEqual([on(now, "f1").id, on(now, "f2").id], [on(before, "a1").id, on(before, "f2").id]);
});

test("a tile turns the shorter way", () => {
  const now = after(after([], { a1: "south-jeep N" }), { a1: "south-jeep W" });
  assert.equal(on(now, "a1").angle, -90);
});

test("a launch slides the character off its slot", () => {
  const before = after([], {}, { south: { centre: "c", slots: "SS..." } });
  const now = after(before, { b1: "south-soldier N" }, { south: { centre: "c", slots: "S...." } });
  assert.equal(on(now, "b1").id, on(before, "south 2").id);
});

test("a tile that is taken stays for one position, to fade", () => {
  const now = after(after([], { a1: "block" }), {});
  assert.deepEqual([now.map(({ gone }) => gone), after(now, {})], [[true], []]);
});
