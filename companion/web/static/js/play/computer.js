// The computer as an opponent, and the coach's hint and warning.

import { tell } from "../api.js";
import { SIDES } from "../board/places.js";
import { fields } from "../history/frame.js";
import { t } from "../text.js";
import { button, dialog, field, form, select, submit } from "../widgets.js";

const LEVELS = ["beginner", "casual", "strong", "master"];
const SHORT = { options: { variant: "first-five" } };

export const hintButton = (options) => button(t("tool.hint"), () => tell("/hint"), { picture: "light", key: "hint", ...options });

export const warningToggle = (on, after) =>
  button(t("computer.warn"), () => tell("/warning", { on: !on }).then(after), { picture: "flag", "aria-pressed": on });

export const warningAnswers = () => [
  button(t("computer.take-back"), () => tell("/undo"), { picture: "undo", look: "primary", key: "main" }),
  button(t("word.let-stand"), () => tell("/let-stand"), { picture: "accept" }),
];

/** For a form. `seats` gives the level of each side that the computer plays now. */
export function computerFields(seats, { required = false, onchange } = {}) {
  const [side, level] = Object.entries(seats)[0] ?? [required ? "north" : "", "casual"];
  const sides = [...(required ? [] : [["", t("computer.neither")]]), ...SIDES.map((it) => [it, t(`side.${it}`)])];
  const levels = LEVELS.map((it) => [it, t(`computer.level.${it}`)]);
  return fields(
    field(t("computer.side"), select("computer", sides, side, { onchange })),
    field(t("computer.level"), select("level", levels, level)),
  );
}

export const computerOf = ({ computer, level }) => (computer ? { [computer]: level } : {});

/** The demo's offer: a short game on the page. */
export const playComputerButton = () =>
  button(t("computer.play"), () =>
    dialog(t("computer.play"), (close) =>
      form(
        async (answers) => {
          await tell("/games", { ...SHORT, computer: computerOf(answers), mode: "direct" });
          close();
          scrollTo(0, 0);
        },
        computerFields({}, { required: true }),
        submit(t("new.start")),
      ),
    ),
  );

export const backToDemoButton = () =>
  button(t("computer.back"), () => tell("/games", { ...SHORT, mode: "camera" }).then(() => scrollTo(0, 0)), {
    picture: "camera",
  });
