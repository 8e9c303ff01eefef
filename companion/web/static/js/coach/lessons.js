// The list of lessons, and one lesson solved on the page. Neither touches the table's match.

import { Refusal, tell, shared } from "../api.js";
import { board } from "../board/board.js";
import { sketchOn } from "../board/sketch.js";
import { bar } from "../direct/bar.js";
import { choosing } from "../direct/choosing.js";
import { usePointer } from "../direct/pointer.js";
import { html, region } from "../dom.js";
import { loaded } from "../history/frame.js";
import { recall, remember } from "../preferences.js";
import { t } from "../text.js";
import { attempt, button, card, page, row, toast } from "../widgets.js";
import { lessonFrame } from "./frame.js";

const link = (label, to, look = "") => html("a", { class: `button ${look}`, href: `#/${to}` }, label);

export function lessonsScreen(_, { role, game, demo }) {
  const atTable = role === "player" && game?.mode === "camera" && !demo;
  const begin = (name) => tell(`/lessons/${name}`).then(() => (location.hash = "#/play"));
  const entry = (name, index) =>
    card(
      `${index + 1}. ${t(`lesson.${name}`)}`,
      html("p", {}, t(`lesson.${name}.rule`)),
      row(
        link(t("lesson.on-page"), `lesson/${name}`, "primary"),
        atTable && button(t("lesson.at-table"), () => begin(name), { key: name }),
        recall(`lesson-${name}`) && html("b", {}, "✓ ", t("lesson.done")),
      ),
    );
  const list = loaded(async () => (await shared("lessons.json")).map(entry), { class: "abreast" });
  return { element: page(t("title.lessons"), card(null, html("p", {}, t("lesson.safe"))), list) };
}

export const lessonScreen = (name) => ({
  element: loaded(
    async () => {
      const names = await shared("lessons.json");
      if (!names.includes(name)) return card(null, html("p", {}, t("error.missing")), link(t("lesson.all"), "lessons"));
      return solving(name, names[names.indexOf(name) + 1]);
    },
    { class: "match" },
  ),
});

async function solving(name, next) {
  let game, played, answered;
  let tries = 0; // tells one state from another for `choosing`

  async function play(actions) {
    const found = await shared(`lessons/${name}.json?${new URLSearchParams({ played: actions })}`);
    if (found.refused) throw new Refusal({ error: "refused", text: found.refused });
    [game, played] = [{ ...found, actions: ++tries }, actions];
    answered &&= actions.length > 0 && !game.verdict;
    if (game.verdict === "solved") remember(`lesson-${name}`, true);
    show();
  }

  const enter = (action) => play([...played, action]);
  const choice = choosing((action) => attempt(() => enter(action)));
  const gesture = (act) => (place) => {
    toast();
    if (!game.verdict) act(place);
    show();
  };
  const drawn = board({ onSquare: gesture(choice.tap) });
  const answer = sketchOn(drawn);
  const [onPickUp, onDrop, onTap] = [choice.pickUp, choice.drop, choice.tap].map(gesture);
  const held = (from) => choice.tileAt(from) && { tile: choice.tileAt(from), from };
  usePointer(drawn, { held, onPickUp, onDrop, onTap });

  const again = (look) => button(t("lesson.again"), () => play([]), { picture: "undo", look, key: look });
  async function showAnswer() {
    if (game.verdict) await play([]);
    answered = true;
    show();
  }
  const answers = region(html("div"), ({ verdict, ...now }) => {
    if (verdict === "missed") return again("primary");
    if (verdict) return next ? link(t("lesson.next"), `lesson/${next}`, "primary") : link(t("nav.play"), "play", "primary");
    return bar(now, { enter, cancel: gesture(choice.cancel) });
  });
  const tools = row(button(t("lesson.show"), showAnswer), again(), link(t("lesson.all"), "lessons"));
  const frame = lessonFrame(drawn, answers.element, tools);
  frame.element.addEventListener("keydown", ({ key }) => key === "Escape" && gesture(choice.cancel)());

  function show() {
    const { verdict, tiles, pads, step } = game;
    choice.follow(game, !verdict);
    drawn.show({ tiles, pads, cues: choice.cues() });
    answer.show({ sketch: answered && game.answer });
    const told = { solved: t(`lesson.${name}.solved`), missed: `${t("lesson.missed")} ${t(`lesson.${name}.hint`)}` };
    frame.show({ name, verdict, text: told[verdict] ?? t(`lesson.${name}.task`) });
    answers.show({ ...choice.summary(), verdict, step, tiles, seat: "south" });
  }

  await play([]);
  return frame.element;
}
