// What the referee has to say: whose turn it is, what it cannot see, a foul and its cure, a question, the odds.

import { address, tell } from "../api.js";
import { thumbnail } from "../board/art.js";
import { classes, html } from "../dom.js";
import { warStanding } from "../history/wars.js";
import { icon } from "../icons.js";
import { percent, playerName, said, t, warTerms } from "../text.js";
import { button, dialog } from "../widgets.js";

const CALLS_SHOWN = 4;
const LONG_PROMPT = 80; // characters; about two lines on a phone

export const latestCalls = (calls) => calls.slice(-CALLS_SHOWN).map(({ text }) => html("li", {}, said(text)));

/** A correction or a warning is shown like a foul, but blames nobody. */
export function banner({ players, turn, prompt, waiting, foul, offer, question, roll, result, paused, news }) {
  const called = foul && { ...foul, gentle: waiting !== "foul" };
  const sentence = said(question?.text ?? foul?.text ?? offer?.text ?? prompt);
  const look = called && !called.gentle ? "foul" : result ? "over" : turn;
  const words = [
    html("p", { class: "whose" }, question ? t("word.question") : heading({ players, turn, called, result, paused })),
    html("p", { class: "prompt" }, sentence),
    called && html("p", { class: "cure" }, said(foul.cure)),
    news && !offer && html("p", { class: "news" }, news),
  ];
  return html(
    "div",
    { class: classes("card banner", look, (offer || foul || sentence.length > LONG_PROMPT) && "tall") },
    html("div", {}, words),
    roll !== null && thumbnail(`die-${roll}`, t("die.shows", { face: roll })),
  );
}

function heading({ players, turn, called, result, paused }) {
  if (paused) return t("paused");
  if (called?.gentle) return t("computer.heading");
  if (called) return called.side ? t("foul.by", { name: playerName(players, called.side) }) : t("foul");
  if (result) return result === "draw" ? t("result.draw") : t("result.won", { name: playerName(players, result) });
  return turn ? t("turn", { name: playerName(players, turn) }) : "";
}

export function warnings({ blind, unsure }) {
  const warning = (kind, text) => html("p", { class: `warning ${kind}` }, icon("camera"), html("span", {}, said(text)));
  return blind ? warning("blind", blind.text) : unsure.map((text) => warning("unsure", text));
}

/** The buttons for an offer. Whoever made it, or plays against the computer, can only withdraw it. */
export function offerAnswers({ own }) {
  const reply = (name, accept, options) => button(t(`offer.${name}`), () => tell("/offer", { accept }), options);
  return own ? reply("withdraw", false) : [reply("accept", true, { look: "primary" }), reply("decline", false)];
}

export const offerTo = ({ role, seat, game: { offer, computer } }) =>
  offer && role !== "spectator" && { own: offer.side === seat || Object.keys(computer).length > 0 };

/** The buttons for whatever waits for an answer. */
export function answers({ foul, question, offer }) {
  if (question) {
    const answer = (text, choice) =>
      button(said(text), () => tell("/answer", { question: question.number, choice }), { look: "primary" });
    return html("div", { class: "question", role: "group", "aria-label": said(question.text) }, question.choices.map(answer));
  }
  if (!foul) return offer && offerAnswers(offer);
  const photo = () =>
    html("img", {
      class: "photo",
      src: address("/picture", { view: "foul", width: 960, number: foul.photo }),
      alt: t("foul.photo"),
    });
  return [
    button(t("word.let-stand"), () => tell("/let-stand"), { picture: "accept" }),
    foul.photo && html("button", { type: "button", class: "plain round", onclick: () => dialog(t("foul.photo"), photo) }, photo()),
  ];
}

export function facts({ blocks, war, result, match }) {
  const odds = { odds: percent(blocks.live_odds), live: blocks.live, safe: blocks.safe };
  return [
    !result && blocks.live_odds !== null && html("li", {}, thumbnail("block-live"), t("odds", odds)),
    war && html("li", {}, icon("flag"), html("span", {}, `${warTerms(war)} · `, html("bdi", {}, warStanding(war)))),
    result && match && html("li", {}, icon("play"), html("a", { href: `#/match/${match}` }, t("watch-replay"))),
  ];
}
