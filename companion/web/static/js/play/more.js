// The tools that a game needs only now and then.

import { enter, tell } from "../api.js";
import { openDialog } from "../dialog.js";
import { KeyDialog } from "../lights.js";
import { sharePage } from "../links.js";
import { recall, remember } from "../preferences.js";
import { tool } from "../tabletop.js";
import { playerName, t } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";
import { telling } from "./bar.js";
import { SHORT } from "./demo.js";
import { CorrectionDialog } from "./dialogs.js";
import { LeaveDialog, meetButton } from "./distant.js";
import { helpField, newGame } from "./new-game.js";

/** The demo starts with the camera's picture, and a real table with the drawing. @param {State} state */
export const showsCamera = ({ role, demo }) =>
  role === "player" && (recall(demo ? "demo-camera" : "camera") ?? Boolean(demo));

/** @param {string} key of its label and title @param {string} picture @param {Function} Content */
const opening = (key, picture, Content, more = {}) =>
  html`<${Button} label=${t(key)} picture=${picture} act=${() => openDialog(t(key), Content)} ...${more} />`;

/** @param {{state: State}} props */
export function More({ state }) {
  const { game, role, warns, demo } = state;
  const { distant } = game;
  const [direct, disabled, closes] = [game.mode === "direct", Boolean(game.result), true];
  const toggleCamera = () => remember(demo ? "demo-camera" : "camera", !showsCamera(state));
  const atTable = [
    tool("camera", "camera", toggleCamera, { "aria-pressed": showsCamera(state), closes }),
    opening("correct", "eye", CorrectionDialog),
    !distant && opening("accept", "accept", AcceptDialog),
    telling("word.lay-out", "/lay-out", {}, { picture: "move", disabled, closes }),
  ];
  const mode = { mode: direct ? "camera" : "direct" };
  const forBoth = [
    html`<${Button} label=${t("direct.phones")} picture="phone" act=${sharePage} />`,
    !demo && (distant ? opening("distant.leave", "close", LeaveDialog) : meetButton({ picture: "globe" })),
    distant &&
      !direct &&
      !game.uses_tray &&
      telling("distant.real-dice", "/tray", { used: true }, { picture: "die", closes }),
    !direct && atTable,
    demo && direct && telling("computer.back", "/games", { ...SHORT, mode: "camera" }, { picture: "camera", closes }),
    telling("computer.warn", "/warning", { on: !warns }, { picture: "flag", "aria-pressed": warns, closes }),
    state.can_change_mode &&
      telling(direct ? "direct.to-camera" : "direct.from-camera", "/mode", mode, { picture: "hand", closes }),
  ];
  /** @param {Side} side */
  const help = (side) =>
    helpField(playerName(game.players, side), {
      value: game.help[side],
      onValue: (/** @type {string} */ level) => tell("/help", { side, level }),
    });
  return html`
    <div class="choices">
      ${role !== "spectator" && [tool("new", "new", newGame), opening("resign", "flag", ResignDialog, { disabled })]}
      ${opening("key.title", "light", KeyDialog)}${role === "player" && forBoth}
    </div>
    <div class="fields">${game.sides.map(help)}</div>`;
}

const AcceptDialog = () =>
  html`<p>${t("accept.text")}</p>${telling("accept.yes", "/accept", {}, { look: "primary", closes: true })}`;

/** @param {{state: State}} props */
const ResignDialog = ({ state: { game } }) => html`
  <p>${t("resign.text")}</p>
  <div class="choices">
    ${game.sides.map(
      (side) => html`
      <${Button} label=${t("resign.side", { name: playerName(game.players, side) })} look="danger"
        act=${() => enter(`resign ${side}`)} closes />`,
    )}
    <${Button} label=${t(game.sides.length === 1 ? "direct.offer-draw" : "resign.draw")}
      act=${() => enter("draw")} closes />
  </div>`;
