// A lesson on the real board. It takes the place of the game's screen, and shows what the lights do.

import { tell } from "../api.js";
import { board } from "../board/board.js";
import { html, region } from "../dom.js";
import { said, t } from "../text.js";
import { button, row } from "../widgets.js";
import { lessonFrame } from "./frame.js";

export function tableLessonScreen(_, { role }) {
  const drawn = board();
  const answers = region(html("div"), (now) => role === "player" && buttons(now));
  const leave = region(row(), (offered) => offered && button(t("lesson.leave"), end));
  const frame = lessonFrame(drawn, answers.element, leave.element);

  function show({ lesson, game }) {
    const { name, stage, missed, question } = lesson;
    const opening = [missed && `${t("lesson.missed")} ${t(`lesson.${name}.hint`)}`, said(game.blind?.text)];
    const text = [...opening, ...lesson.text.map(said)].filter(Boolean).join(" ");
    frame.show({ name, text, verdict: missed ? "missed" : stage === "solved" && stage });
    drawn.show(lesson);
    answers.show({ stage, question });
    leave.show(role === "player" && ["laying-out", "solving"].includes(stage));
  }

  return { element: frame.element, show };
}

const end = () => tell("/lessons", {}, "DELETE");

function buttons({ stage, question }) {
  const answer = (text, choice) => button(said(text), () => tell("/answer", { question: question.number, choice }));
  if (question) return question.choices.map(answer);
  if (stage === "solving") return button(t("lesson.again"), () => tell("/undo"), { picture: "undo" });
  return stage === "clearing" ? button(t("lesson.end-now"), end) : button(t("lesson.laid-out"), () => tell("/accept"));
}
