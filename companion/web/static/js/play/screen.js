// The live game, with a camera or none. It draws what the table says it is waiting for.

import { useLayoutEffect } from "preact/hooks";
import { enter, send, tell } from "../api.js";
import { Board } from "../board/board.js";
import { squareAt } from "../board/places.js";
import { openDialog } from "../dialog.js";
import { icon } from "../icons.js";
import { Banner, plates, Tabletop, tool, useSeat } from "../tabletop.js";
import { playerName, said, t } from "../text.js";
import { html } from "../ui.js";
import { answers, cameraBar, directBar } from "./bar.js";
import { useChoice } from "./choosing.js";
import { useVisitor } from "./demo.js";
import { askAbout } from "./dialogs.js";
import { More, showsCamera } from "./more.js";
import { Side } from "./side.js";

/** @param {Visit} props */
export function Play({ state }) {
  const { game, role } = state;
  const { seat, turning } = useSeat(game.sides);
  const choice = useChoice(game, seat, enter);
  const visitor = useVisitor(state);
  const [direct, playing] = [game.mode === "direct", role !== "spectator"];
  // What the players must see now, wherever they have scrolled to.
  const news = game.question?.number ?? game.foul?.rule ?? game.offer?.text.en ?? game.blind?.cause ?? game.laying_out;
  useLayoutEffect(() => void (news !== false && scrollTo(0, 0)), [news]);
  useLayoutEffect(() => scrollTo(0, 0), [game.mode, game.waiting === "over"]);

  const asking = { tap: (/** @type {Point} */ point) => askAbout(squareAt(point), game) };
  const handling = direct ? playing && choice.scene : role === "player" && (visitor?.scene ?? { hand: asking });
  // The tiles that are to be laid out show only in the drawing.
  const camera = !direct && !game.laying_out && (showsCamera(state) || Boolean(visitor?.scene));
  const answering = playing && answers(state);
  const usual = direct ? playing && directBar(state, choice) : role === "player" && cameraBar(state);
  const bars = [answering, visitor ? visitor.bar : !answering && usual];
  // Against the computer, Undo means the same however far that has got, so it cannot be stale.
  const solo = direct && Object.keys(game.computer).length > 0;
  const tools = html`
    ${
      playing && [
        tool("undo", "undo", () => (solo ? send : tell)("/undo"), { once: true }),
        tool("redo", "redo", () => tell("/redo"), { once: true, disabled: !game.can_redo }),
        tool("hint", "light", () => tell("/hint"), { disabled: !game.choosing }),
      ]
    }
    ${turning}${tool("more", "more", () => openDialog(t("tool.more"), More))}`;
  return html`
    <${Tabletop} data-actions=${game.actions} tools=${tools}
      top=${html`<h1 class="unseen">${t("title.play")}</h1>${plates(game)}`}
      board=${html`<${Board} ...${game} seat=${seat} camera=${camera} ...${handling} />`}
      banner=${html`<${Call} ...${state} advice=${visitor?.advice} />`}
      bar=${bars.map((buttons) => buttons && html`<div class="bar">${buttons}</div>`)}>
      ${visitor?.panel}<${Side} state=${state} />
    <//>`;
}

/**
 * What the table has to say now, and the last move. A correction or a warning blames nobody.
 * @param {State & {advice?: string}} props
 */
function Call({ game, calls, advice, invite_code: code }) {
  const { waiting, foul, question, offer, blind, last, distant } = game;
  const blame =
    waiting === "foul" && (foul?.side ? t("foul.by", { name: playerName(game.players, foul.side) }) : t("foul"));
  const entered = game.mode === "direct" && game.real_die && game.roll !== null && t("direct.entered");
  // The board does not show that an offer was declined, or how much was taken back.
  const told = calls.findLast(({ kind }) => kind !== "refused");
  const news =
    told && !offer && ["offered", "undo", "notmet", "ignored", "paired"].includes(told.kind) && said(told.text);
  const asked = game.phase !== "meeting" && offer;
  const prompt = code
    ? t("distant.read-out")
    : said(question?.text ?? foul?.text ?? (asked ? asked.text : game.prompt));
  return html`
    <${Banner} look=${["foul", "over"].includes(waiting) ? waiting : game.turn} at=${game}>
      <p class="prompt">${blame && `${blame}. `}${prompt}</p>
      ${code && html`<p class="code">${code}</p>`}
      ${foul && html`<p class="cure">${said(foul.cure)}</p>`}
      ${(blind ? [blind.text] : game.unsure).map(
        (text) => html`<p class="warning">${icon("camera")} ${said(text)}</p>`,
      )}
      ${distant && distant.text.en !== game.prompt.en && html`<p class=${distant.there ? "news" : "warning"}>${said(distant.text)}</p>`}
      <p class="news">${news || entered || advice}</p>
      <p class="last">${last?.text?.map(said).join(" ") || null}</p>
    <//>`;
}
