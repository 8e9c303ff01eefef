import assert from "node:assert/strict";
import { test } from "node:test";
import { pointOf } from "../../../companion/web/static/js/board/places.js";
import { drop, fresh, pickUp, sceneOf, tap, withKind } from "../../../companion/web/static/js/play/choice.js";

const MOVING = {
  choosing: true,
  to_act: "south",
  step: "move",
  pads: {},
  tiles: { c2: "south-jeep N", d2: "south-tank S", d5: "south-soldier W", h2: "south-soldier N", h4: "north-tank S" },
  legal: ["move c2 c5", "move c2 c4 E", "move c2 c4 W", "shoot h2 h4"],
};

const near = (place, east = 0, north = 0) => [pointOf(place)[0] + east, pointOf(place)[1] + north];
const taps = (game, ...points) => points.reduce((choice, point) => tap(game, choice, point), fresh(game));

test("a tap up to half a square outside the only legal thing near it picks that", () => {
  for (const [east, north] of [
    [-0.95, 0],
    [0, -0.95],
    [0, 0.95],
    [-0.65, 0.65],
  ])
    assert.equal(taps(MOVING, near("c2", east, north)).chosen, "c2");
  assert.equal(taps(MOVING, near("c2"), near("c5", 0, 0.95)).action, "move c2 c5");
  assert.equal(taps(MOVING, near("h2"), near("h4", 0.95, 0)).action, "shoot h2 h4");
});

test("a tap between two legal things, or far from any, is sent as it is, for the table to refuse", () => {
  assert.equal(taps(MOVING, near("c2"), near("c5", -0.6, -0.4)).action, "move c2 b5");
  assert.equal(taps(MOVING, near("c2"), near("c6")).action, "move c2 c6");
});

test("a tap on one's own tile never makes a move", () => {
  assert.equal(taps(MOVING, near("d2", -0.2)).chosen, "c2");
  const { chosen, action } = taps(MOVING, near("c2"), near("d5", -0.2));
  assert.deepEqual([chosen, action], ["d5", undefined]);
});

test("a tap on an enemy is a shot, even beside a legal move", () => {
  const game = { ...MOVING, tiles: { ...MOVING.tiles, b5: "north-jeep S" } };
  assert.equal(taps(game, near("c2"), near("b5", 0.3)).action, "shoot c2 b5");
});

test("a square with two actions asks which, and a second tap on the tile puts it down", () => {
  assert.deepEqual(
    taps(MOVING, near("c2"), near("c4")).asked.map(({ facing }) => facing),
    ["E", "W"],
  );
  assert.equal(taps(MOVING, near("c2"), near("c2")).chosen, undefined);
});

test("a tile that is dropped where it was lifted stays in the hand", () => {
  const game = { ...MOVING, legal: ["move c2 c3"] };
  const held = pickUp(game, fresh(game), "c2");
  assert.equal(drop(game, held, near("c2", 0, 0.4)), held);
  assert.equal(drop(game, held, near("c3", 0.9, 0)).action, "move c2 c3");
});

test("a chosen tile shows only its own moves and shots", () => {
  const { marks } = sceneOf(MOVING, taps(MOVING, near("c2")));
  assert.deepEqual([marks.move, marks.hit, marks.chosen], [["c5", "c4"], [], ["c2"]]);
});

test("nothing is picked up in somebody else's turn", () => {
  assert.equal(taps({ ...MOVING, choosing: false }, near("c2")).chosen, undefined);
});

test("a pad's last slots are filled once they leave no choice", () => {
  const game = { ...MOVING, step: "load", legal: ["load SJT", "load STJ", "load JST"] };
  assert.equal(withKind(game, fresh(game), "J").action, "load JST");
  assert.equal(withKind(game, withKind(game, fresh(game), "S"), "T").action, "load STJ");
});
