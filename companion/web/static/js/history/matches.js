// The list of past matches.

import { address, get } from "../api.js";
import { html } from "../dom.js";
import { dateAndTime, playerName, t } from "../text.js";
import { button, card, row } from "../widgets.js";
import { historyScreen } from "./frame.js";

const PAGE = 30;

export const versus = ({ players }) =>
  t("versus", { one: playerName(players, "south"), other: playerName(players, "north") });

export function outcome({ result, players, state }) {
  if (!result) return t(`match.${state}`);
  return result === "draw" ? t("result.draw") : t("result.won", { name: playerName(players, result) });
}

export const download = (label, path, parameters) =>
  html("a", { class: "button", href: address(path, parameters), download: true }, label);

export const matchesScreen = () =>
  historyScreen("matches", async () => {
    const list = html("ul", { class: "entries" });
    const more = button(t("matches.more"), extend);

    async function extend() {
      const matches = await get("/matches", { skip: list.children.length, limit: PAGE + 1 });
      list.append(...matches.slice(0, PAGE).map(entry));
      more.hidden = matches.length <= PAGE;
    }

    await extend();
    if (!list.children.length) return card(null, html("p", {}, t("matches.none")));
    const exports = ["csv", "json"].map((format) => download(t(`export.${format}`), "/export", { format }));
    return card(null, list, row(more, exports));
  });

const entry = (match) =>
  html(
    "li",
    {},
    html(
      "a",
      { href: `#/match/${match.id}` },
      html(
        "span",
        { class: "who" },
        html("b", {}, versus(match)),
        html(
          "small",
          {},
          [outcome(match), match.title, t(`option.variant.${match.variant}`), dateAndTime(match.started)]
            .filter(Boolean)
            .join(" · "),
        ),
      ),
      match.score && html("span", { class: "score" }, `${match.score.south} – ${match.score.north}`),
    ),
  );
