// The live game.

import { board } from "../board/board.js";
import { otherSide } from "../board/places.js";
import { directTable } from "../direct/screen.js";
import { html, region } from "../dom.js";
import { recall, remember } from "../preferences.js";
import { deviceList } from "../table.js";
import { t } from "../text.js";
import { card, page } from "../widgets.js";
import { armies } from "./armies.js";
import { answers, banner, facts, latestCalls, offerTo, warnings } from "./calls.js";
import { demoHands } from "./demo.js";
import { noCameraButton, squareDialog } from "./dialogs.js";
import { lastWord, mainTools, otherTools } from "./tools.js";

export function playScreen() {
  const waiting = page(t("title.play"), card(null, html("p", { role: "status" }, t("waiting"))));
  const tabletop = html("div", { class: "tabletop" });
  let showGame;

  function show(state) {
    waiting.hidden = Boolean(state.game);
    tabletop.hidden = !state.game;
    if (!state.game) return;
    showGame ??= (state.game.mode === "direct" ? directTable : cameraTable)(tabletop, state);
    showGame(state);
  }

  return { element: [waiting, tabletop], show };
}

function cameraTable(element, first) {
  const playing = first.role === "player";
  let state = first;

  const viewName = first.demo ? "demo-camera" : "camera";
  const seat = () => recall("seat", "south");
  const camera = () => playing && recall(viewName, Boolean(first.demo));
  const view = {
    state: () => state,
    turn: () => {
      remember("seat", otherSide(seat()));
      show(state);
    },
    toggleCamera: () => {
      remember(viewName, !camera());
      show(state);
    },
  };

  const onSquare = (square) => (hands?.visiting() ? hands.choose(square) : squareDialog(square, state.game));
  const drawn = board({ onSquare: playing && onSquare });
  const hands = first.demo ? demoHands(drawn, () => show(state)) : null;
  const parts = {
    banner: region(html("div", { role: "status" }), banner),
    warnings: region(html("div", { class: "warnings", "aria-live": "assertive" }), warnings),
    answers: region(html("div"), answers),
    noCamera: region(html("div"), (offered) => offered && noCameraButton()),
    mainTools: region(html("div", { class: "tools main" }), (data) => data && mainTools(data, view)),
    armies: region(html("div", { class: "armies" }), armies),
    otherTools: region(html("div", { class: "tools" }), (data) => otherTools(data, view)),
    facts: region(html("ul", { class: "facts" }), facts),
    calls: region(html("ol", { class: "calls", "aria-label": t("calls") }), latestCalls),
    lastWord: region(html("div"), (data) => data && lastWord(data)),
    devices: region(html("div"), (devices) => devices && deviceList(devices)),
  };
  const [call, warned, answered, noCamera, tools, ...side] = Object.values(parts).map((part) => part.element);
  const inView = html(
    "div",
    { class: "in-view" },
    html("div", { class: "call" }, html("h1", { class: "unseen" }, t("title.play")), html("div", {}, call, warned)),
    html("div", { class: "board-room" }, drawn.element),
    html("div", { class: "at-hand" }, html("div", { class: "bar" }, answered, noCamera, hands?.bar), tools),
  );
  element.append(inView, html("div", { class: "side" }, hands?.panel, side));

  function show(next) {
    const isNews = waitsFor(next.game) && waitsFor(next.game) !== waitsFor(state.game);
    state = next;
    const { game } = state;
    const { players, turn, prompt, waiting, foul, offer, question, roll, result, score, paused, lost, losses_to_lose } = game;
    const over = Boolean(result);
    hands?.show(state.demo);
    const seen = hands?.visiting() || camera();
    // The tiles that are to be laid out show only in the drawing.
    const cues = { ...game.cues, chosen: hands?.chosen() };
    drawn.show({ ...game, cues, seat: seat(), camera: seen && !game.laying_out });
    parts.banner.show({ players, turn, prompt, waiting, foul, offer, question, roll, result, score, paused });
    parts.warnings.show({ blind: game.blind, unsure: game.unsure });
    parts.answers.show({ ...(playing && { foul, question }), offer: offerTo(state) });
    parts.noCamera.show(state.can_change_mode && (game.actions === 0 || Boolean(game.blind)));
    parts.mainTools.show(playing && { paused, over, canRedo: game.can_redo });
    parts.armies.show({ players, lost, losses_to_lose, to_act: turn, result, score });
    parts.facts.show({ blocks: game.blocks, war: game.war, result, match: playing && game.match });
    parts.otherTools.show({ playing, over, camera: seen, fixed: Boolean(hands?.visiting()) });
    parts.lastWord.show(playing && { players, help: game.help, usesTray: game.uses_tray, rules: game.house_rules });
    parts.calls.show(state.calls);
    parts.devices.show(state.devices);
    if (isNews) scrollTo(0, 0);
  }

  return show;
}

/** What the players must see now, wherever they have scrolled to. */
const waitsFor = ({ question, foul, blind, laying_out: layingOut }) =>
  question?.number ?? foul?.rule ?? blind?.cause ?? layingOut;
