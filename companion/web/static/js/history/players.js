// The players: their ratings, and putting their names right.

import { send } from "../api.js";
import { openDialog } from "../dialog.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button, Card, Form, Rows, Select } from "../widgets.js";
import { RatingChart } from "./charts.js";
import { historyScreen } from "./frame.js";
import { NameField } from "./names.js";

export const Players = historyScreen("players", "/ratings", Ratings);

/** @param {Answer<{name: string, rating?: number, doubt?: number, played: number}[]> & {mayChange: boolean}} props */
function Ratings({ data: players, again, mayChange }) {
  if (!players.length) return html`<${Card}><p>${t("players.none")}</p><//>`;
  /** @param {string} name */
  function named(name) {
    const title = t("player.change", { name });
    function open() {
      const others = players.map((it) => it.name).filter((it) => it !== name);
      openDialog(title, Change, { name, others: others.sort(), again });
    }
    return mayChange ? html`<${Button} label=${name} aria-label=${title} act=${open} />` : name;
  }
  const rated = players.filter(({ played }) => played);
  return html`
    ${
      rated.length > 0 &&
      html`<${Card} title=${t("players.ratings")}><${RatingChart} players=${rated} /><p>${t("players.text")}</p><//>`
    }
    <${Card} title=${t("stats.players")}>
      <${Rows} caption=${t("players.ratings")}
        headings=${[t("stats.player"), t("players.rating"), t("players.doubt"), t("stats.played")]}
        rows=${players.map((it) => [named(it.name), it.rating ?? "–", it.doubt ?? "–", it.played])} />
    <//>`;
}

/** @param {{name: string, others: string[], again: () => void}} props */
function Change({ name, others, again }) {
  const saving = (/** @type {string} */ path) => (/** @type {object} */ answers) =>
    send(path, { name, ...answers }).then(again);
  return html`
    <${Form} label=${t("match.rename")} act=${saving("/players/rename")}>
      <${NameField} label=${t("player.name")} name="new_name" first=${name} required />
    <//>
    ${
      others.length > 0 &&
      html`
      <${Form} label=${t("player.merge")} look="danger" act=${saving("/players/merge")}>
        <${Select} label=${t("player.merge.into")} name="into"
          options=${["", ...others].map((other) => [other])} required />
        <p>${t("player.merge.text", { name })}</p>
      <//>`
    }`;
}
