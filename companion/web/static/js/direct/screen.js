// A game with no camera: the board is the table.

import { artwork } from "../board/art.js";
import { board } from "../board/board.js";
import { SIDES, at, centre, otherSide } from "../board/places.js";
import { html, region, svg } from "../dom.js";
import { armies } from "../play/armies.js";
import { banner, facts, latestCalls, offerTo } from "../play/calls.js";
import { backToDemoButton, hintButton } from "../play/computer.js";
import { enter, moreDialog } from "../play/dialogs.js";
import { newGameDialog } from "../play/new-game.js";
import { houseRules, tool, undoTools } from "../play/tools.js";
import { recall, remember } from "../preferences.js";
import { deviceList } from "../table.js";
import { actionName, playerName, said, t } from "../text.js";
import { attempt, toast } from "../widgets.js";
import { bar } from "./bar.js";
import { choosing } from "./choosing.js";
import { usePointer } from "./pointer.js";

export function directTable(element, first) {
  const playing = first.role !== "spectator";
  const sides = first.seat ? [first.seat] : SIDES;
  let state = first;
  let seat = first.seat ?? recall("seat", "south");

  const choice = choosing((action) => attempt(() => enter(action)));
  /** Each gesture clears the last refusal, and then shows what it changed. */
  const gesture =
    (act) =>
    (...given) => {
      toast();
      act(...given);
      show(state);
    };
  const hands = {
    enter,
    newGame: () => newGameDialog(state),
    useKind: gesture(choice.useKind),
    turnFacing: gesture(choice.turnFacing),
    cancel: gesture(choice.cancel),
    toggleDie: gesture(() => remember("real-die", !recall("real-die"))),
  };
  const turnBoard = gesture(() => remember("seat", (seat = otherSide(seat))));

  const drawn = board({ onSquare: playing && gesture(choice.tap) });
  const faces = region(svg("g", { class: "revealed", "aria-hidden": true }), drawRevealed);
  drawn.table.append(faces.element);
  if (playing) {
    const [onPickUp, onDrop, onTap] = [choice.pickUp, choice.drop, choice.tap].map(gesture);
    usePointer(drawn, { held, onPickUp, onDrop, onTap });
    element.addEventListener("keydown", ({ key }) => key === "Escape" && hands.cancel());
  }

  function held(place) {
    const tile = choice.tileAt(place);
    const { to_act: side, pads } = state.game;
    return tile && { tile, from: tile.startsWith("pad") ? `${side} ${pads[side].centre}` : place };
  }

  const tools = (canRedo) => [
    playing && undoTools(canRedo),
    playing && hintButton(),
    tool("seat", "seat", turnBoard),
    playing && [tool("more", "settings", () => moreDialog(state)), tool("new", "new", hands.newGame)],
  ];
  const parts = {
    banner: region(html("div", { role: "status" }), banner),
    bar: region(html("div", { class: "bar", role: "group", "aria-label": t("direct.bar"), tabindex: -1 }), (now) =>
      now ? bar(now, hands) : null,
    ),
    tools: region(html("div", { class: "tools main" }), tools),
    armies: region(html("div", { class: "armies" }), armies),
    facts: region(html("ul", { class: "facts" }), facts),
    calls: region(html("ol", { class: "calls", "aria-label": t("calls") }), latestCalls),
    rules: region(html("div"), (rules) => rules && houseRules(rules)),
    devices: region(html("div"), (devices) => devices && deviceList(devices)),
  };
  const [call, answers, toolRow, ...rest] = Object.values(parts).map((part) => part.element);
  element.classList.add("direct");
  element.append(
    html(
      "div",
      { class: "in-view" },
      html("div", { class: "call" }, html("h1", { class: "unseen" }, t("title.play")), call),
      html("div", { class: "board-room" }, drawn.element),
      html("div", { class: "at-hand" }, answers, toolRow),
    ),
    html("div", { class: "side" }, first.demo && backToDemoButton(), rest),
  );

  function show(next) {
    if (next.game.actions !== state.game.actions) toast();
    state = next;
    const { game } = state;
    const { players, turn, prompt, waiting, foul, offer, roll, result, score, lost, losses_to_lose, step, tiles } = game;
    element.dataset.actions = game.actions;
    const mine = playing && sides.includes(game.to_act) && !game.computer[game.to_act] && !game.foul;
    choice.follow(game, mine);
    drawn.show({ tiles, pads: choice.pads(), cues: choice.cues(), seat });
    faces.show({ revealed: Object.entries(game.revealed).filter(([square]) => !tiles[square]), seat });
    parts.banner.show({ players, turn, prompt, waiting, foul, offer, roll, result, news: !foul && news(state) });
    showBar(
      playing && {
        ...choice.summary(),
        ...{ step, seat, tiles, side: game.to_act, over: Boolean(result), fresh: game.actions === 0 },
        realDie: recall("real-die", false),
        warned: waiting === "warning",
        waitingFor: !mine && !result && playerName(players, game.to_act),
        offer: offerTo(state),
      },
    );
    parts.tools.show(game.can_redo);
    parts.armies.show({ players, lost, losses_to_lose, to_act: turn, result, score });
    parts.facts.show({ blocks: game.blocks, war: game.war, result, match: game.match });
    parts.calls.show(state.calls);
    parts.rules.show(state.role === "player" && !result && game.house_rules);
    parts.devices.show(state.devices);
  }

  /** When the button that had the keyboard's focus goes, the bar keeps it: Shift+Tab then leads to the board. */
  function showBar(now) {
    const focused = answers.contains(document.activeElement);
    parts.bar.show(now);
    if (focused && !answers.contains(document.activeElement)) answers.focus({ preventScroll: true });
  }

  return show;
}

/** What has just happened, for a player who looked away. */
function news({ game, calls }) {
  const revealed = Object.entries(game.revealed).map(([square, face]) => actionName(`reveal ${square} ${face}`));
  const told = calls.filter(({ kind }) => kind !== "refused");
  if (revealed.length > 0) return `${revealed.join(". ")}.`;
  if (game.real_die && game.roll !== null && told.at(-1)?.kind === "action") return t("direct.entered");
  // A roll that leaves a player stuck is never on show, so it is told too.
  const latest = told.slice(game.step === "take" ? -2 : -1).filter(({ text }) => text.en !== game.prompt.en);
  return latest.map(({ text }) => said(text)).join(" ");
}

const drawRevealed = ({ revealed, seat }) =>
  revealed.map(([square, face]) =>
    svg("g", { transform: `${at(centre(square))} rotate(${seat === "north" ? 180 : 0})` }, artwork(`block-${face}`, 0.7)),
  );
