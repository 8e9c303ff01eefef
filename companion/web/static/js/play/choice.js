// Turns taps and drags into the table's legal actions. It knows no rules: only where on the board each action lies.

import { distance, FORWARD, KINDS, otherSide, placeAt, pointOf, slotsOf } from "../board/places.js";

/**
 * @typedef {{action: string, verb: string, from?: string, to?: string, kind?: string, facing?: string}} Gesture
 * A choice in the making: the place that was picked up, the gestures that a tap left open, the next tile to set up,
 * and the pad's slots so far. Once it is made, it has the `action` to send.
 * @typedef {{chosen?: string, asked?: Gesture[], kind: string, facing: string, loaded?: string, action?: string}}
 *   Choice
 */

const AT_ONE_TAP = ["block", "deploy", "launch", "slide", "take"]; // their end says all that there is to say
const REACH = 0.98; // squares from a place's middle: half a square beyond its edge, but not the next one's middle

/** @param {Playable} game @returns {Gesture[]} */
export const gesturesOf = ({ choosing, legal = [], to_act: side, pads }) =>
  (choosing ? legal : []).map((action) => {
    const [verb, first, second, third] = action.split(" ");
    const other = otherSide(side);
    /** @type {Table<() => object>} */
    const ways = {
      block: () => ({ to: first }),
      deploy: () => ({ kind: first, to: second, facing: third }),
      move: () => ({ from: first, to: second, facing: third }),
      shoot: () => ({ from: first, to: second }),
      turn: () => ({ from: first, facing: second }),
      launch: () => ({ from: `${side} ${first[0]}`, to: first }),
      slide: () => ({ from: `${side} ${pads[side].centre}`, to: `${side} ${first}` }),
      take: () => ({ to: second ? slotsOf(other, pads[other])[Number(second) - 1] : first }),
    };
    return { action, verb, ...ways[verb]?.() };
  });

/** The ways to load the pad that begin with the slots so far. @param {Playable} game */
const loads = (game, loaded = "") => gesturesOf(game).filter(({ action }) => action.startsWith(`load ${loaded}`));

/** The kinds that can be deployed, or go in the pad's next slot. @param {Playable} game */
export function kindsOf(game, loaded = "") {
  const open = [
    ...gesturesOf(game).map(({ kind }) => kind),
    ...loads(game, loaded).map(({ action }) => action[5 + loaded.length]),
  ];
  return Object.keys(KINDS).filter((kind) => open.includes(kind));
}

/** Nothing chosen yet. The kind to deploy stays, while there is one left. @param {Playable} game @returns {Choice} */
export const fresh = (game, kind = "S") => ({
  kind: kindsOf(game).includes(kind) ? kind : (kindsOf(game)[0] ?? kind),
  facing: FORWARD[game.to_act],
});

/** @param {Choice} choice @param {string} [action] @returns {Choice} */
export const ended = ({ kind, facing }, action) => ({ kind, facing, action });

/** @param {Playable} game @param {Choice} choice @param {string} kind @returns {Choice} */
export function withKind(game, choice, kind) {
  const loaded = (choice.loaded ?? "") + kind;
  const [only, another] = loads(game, loaded);
  return !only ? { ...choice, kind } : another ? { ...choice, loaded } : ended(choice, only.action);
}

/**
 * This player's tile or pad at a place, with the point that it is carried by.
 * @param {Playable} game @param {string | null} place
 */
export function heldAt({ choosing, step, tiles, pads, to_act: side }, place) {
  if (!place || !choosing || ["blocks", "deploy", "load", "take"].includes(step)) return null;
  const [pad, point] = [pads[side], pointOf(place)];
  if (!place.startsWith(side)) return tiles[place]?.startsWith(side) ? { tile: tiles[place], point } : null;
  const slot = pad?.slots[slotsOf(side, pad).indexOf(place)];
  if (slot && step === "slide")
    return { tile: `pad-${side} ${FORWARD[side]}`, point: pointOf(`${side} ${pad.centre}`) };
  return slot in KINDS ? { tile: `${side}-${KINDS[slot]} ${FORWARD[side]}`, point } : null;
}

/** @param {Playable} game @param {Choice} choice @param {string} chosen @returns {Choice} */
export const pickUp = (game, choice, chosen) => ({
  ...ended(choice),
  chosen,
  asked: gesturesOf(game).filter(({ verb, from }) => verb === "turn" && from === chosen),
});

/** The gestures that the next tap could finish. @param {Playable} game @param {Choice} choice */
const openTo = (game, { chosen, kind, facing }) =>
  gesturesOf(game).filter((it) =>
    it.verb === "deploy"
      ? it.kind === kind && it.facing === facing
      : !chosen || it.from === chosen || it.verb === "slide",
  );

/**
 * The place under a point, or else the only one of these that is near it.
 * @param {Point} point @param {unknown[]} legal
 */
function aimedAt(point, legal) {
  const under = placeAt(point);
  const places = [...new Set(legal)].filter((place) => typeof place === "string");
  const near = places.filter((place) => distance(pointOf(place), point) <= REACH);
  return near.length === 1 && !places.includes(under ?? "") ? near[0] : under;
}

/** The place that a finger means to pick up, if it is on or near one. @param {Playable} game @param {Point} point */
export const startAt = (game, point) =>
  aimedAt(
    point,
    gesturesOf(game).map(({ from }) => from),
  );

/** @param {Playable} game @param {Choice} choice @param {Point} point @returns {Choice} */
export function tap(game, choice, point) {
  const [open, under] = [openTo(game, choice), placeAt(point)];
  // A tap on a tile may be meant for its neighbour, but is never taken for a move or a shot.
  // Until a tile is chosen, the tiles draw a stray tap, and their moves do not.
  const draws = (/** @type {Gesture} */ { verb }) =>
    !game.tiles[under ?? ""] && (choice.chosen || AT_ONE_TAP.includes(verb));
  const ends = open.filter((it) => it.to === under || draws(it)).map(({ to }) => to);
  const starts = gesturesOf(game)
    .map(({ from }) => from)
    .filter((from) => from === under || from !== choice.chosen);
  const place = aimedAt(point, [...starts, ...ends]);
  const ending = open.filter(({ to }) => to === place);
  if (!place || place === choice.chosen) return ended(choice);
  if (ending.length === 1 && AT_ONE_TAP.includes(ending[0].verb)) return ended(choice, ending[0].action);
  if (!heldAt(game, place))
    return !choice.chosen && ending.length ? { ...choice, asked: ending } : land(game, choice, place);
  // A tap never shoots one's own tile: it is picked up, and the shot is offered as a button.
  const held = pickUp(game, choice, place);
  return { ...held, asked: [...(choice.chosen ? ending : []), ...(held.asked ?? [])] };
}

/** Let go of the tile that is being dragged. @param {Playable} game @param {Choice} choice @param {Point} point */
export function drop(game, choice, point) {
  const ends = openTo(game, choice).map(({ to }) => to);
  const place = placeAt(point) !== choice.chosen && aimedAt(point, ends);
  return place ? land(game, choice, place) : choice;
}

/**
 * Take the chosen tile to a place, or shoot at it.
 * @param {Playable} game @param {Choice} choice @param {string} place
 */
function land(game, choice, place) {
  const fitting = openTo(game, choice).filter(({ to }) => to === place);
  if (fitting.length > 1 || (fitting[0]?.verb === "shoot" && heldAt(game, place))) return { ...choice, asked: fitting };
  return ended(choice, fitting[0]?.action ?? guess(game, choice, place));
}

/** What a gesture that is not legal was meant to do. It is sent so that the table can name the rule against it. */
function guess(
  /** @type {Playable} */ { step, tiles, to_act: side },
  /** @type {Choice} */ choice,
  /** @type {string} */ to,
) {
  const { chosen: from, kind, facing } = choice;
  if (to.includes(" ")) return step === "slide" || from?.includes(" ") ? `slide ${to.at(-1)}` : undefined;
  if (step === "deploy") return `deploy ${kind} ${to} ${facing}`;
  if (step === "blocks" || step === "load") return `block ${to}`;
  if (step === "take") return `take ${to}`;
  if (!from) return tiles[to] && `shoot ${to} ${to}`;
  if (from.includes(" ")) return `launch ${to}`;
  return `${tiles[to] && (step !== "move" || tiles[to].startsWith(otherSide(side))) ? "shoot" : "move"} ${from} ${to}`;
}

/** The board as the choice shows it: only what the chosen tile can do, and the pad as far as it is loaded. */
export function sceneOf(/** @type {Playable} */ game, /** @type {Choice} */ { chosen, asked = [], loaded }) {
  const { marks, pads, to_act: side } = game;
  if (loaded) return { pads: { ...pads, [side]: { ...pads[side], slots: loaded } } };
  const slots = gesturesOf(game).filter(({ action }) => action.startsWith("take slot"));
  if (slots.length) return { marks: { ...marks, lift: slots.map(({ to }) => to) } };
  if (!chosen && !asked.length) return {};
  const open = [...asked, ...gesturesOf(game).filter(({ from }) => chosen && from === chosen)];
  const [moves, shots] = [/move|launch/, /shoot/].map((verbs) => open.filter(({ verb }) => verbs.test(verb)));
  const framed = [...new Set([chosen, ...asked.flatMap(({ from, to }) => [from, to])])].filter(Boolean);
  const aims = { hit: shots.map(({ to }) => to), shots: shots.map(({ from, to }) => [from, to]) };
  return { marks: { ...marks, ...aims, move: [...new Set(moves.map(({ to }) => to))], chosen: framed } };
}
