// The standings of each war, and mending one: its name, players and terms, and which matches count in it.

import { send } from "../api.js";
import { openDialog } from "../dialog.js";
import { useAnswer } from "../loading.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button, Card, Form, Input, Rows, Select, worded } from "../widgets.js";
import { bars } from "./charts.js";
import { historyScreen } from "./frame.js";
import { NameField } from "./names.js";
import { points, summary, warStanding, warTerms, warTitle } from "./words.js";

const KINDS = ["best-of", "battles", "points"];
const OFFERED = 200; // of their newest matches; the most that the route gives

export const Wars = historyScreen("wars", "/wars", Standings);

/** @param {Answer<War[]> & {mayChange: boolean}} props */
function Standings({ data: wars, again, mayChange }) {
  /** @param {War} war */
  function standings(war) {
    const byWins = war.kind === "best-of";
    const goal = { "best-of": Math.ceil(war.target / 2), points: war.target }[war.kind];
    const battles = war.battles.map(({ match, points }, index) => [
      html`<a href="#/match/${match}">${t("war.battle", { number: index + 1 })}</a>`,
      ...points,
      mayChange &&
        html`<${Button} label=${t("war.remove")}
          act=${() => send(`/wars/${war.id}/battles/${match}`, {}, "DELETE").then(again)} />`,
    ]);
    return html`
      <${Card} title=${warTitle(war)}>
        <p>${warTerms(war)}. <b>${warStanding(war)}</b></p>
        <h3>${t(byWins ? "stats.wins" : "stats.points")}</h3>
        ${bars(war.players, byWins ? war.wins : war.points, "rivals", goal)}
        ${
          battles.length > 0 &&
          html`<${Rows} caption=${warTitle(war)} headings=${[t("stats.points"), ...war.players, ""]} rows=${battles} />`
        }
        ${
          mayChange &&
          html`<${Button} label=${t("war.change")} act=${() => openDialog(t("war.change"), Change, { war, again })} />`
        }
      <//>`;
  }
  return wars.length
    ? html`<div class="columns">${wars.map(standings)}</div>`
    : html`<${Card}><p>${t("wars.none")}</p><//>`;
}

/** @param {{war: War, again: () => void}} props */
function Change({ war, again }) {
  const [path, [player, against]] = [`/wars/${war.id}`, war.players];
  const { data: known } = useAnswer("/players");
  /** @type {{data?: Listed[], waiting: boolean}} */
  const { data: met = [], waiting } = useAnswer("/matches", { player, against, limit: OFFERED });
  const outside = met.filter((match) => match.war !== war.id).map((it) => [it.id, summary(it, points(it))]);
  /** @param {Table<string>} answers */
  const save = ({ name, one, other, kind, target }) =>
    send(path, { name, players: [one, other], terms: { kind, target: Number(target) } }, "PATCH").then(again);
  /** @param {Table<string>} answers */
  const add = ({ match }) => send(`${path}/battles/${match}`, {}, "PUT").then(again);
  const Confirm = () => html`
    <p>${t("war.delete.text")}</p>
    <${Button} label=${t("war.delete")} look="danger" act=${() => send(path, {}, "DELETE").then(again)} closes />`;
  return (
    !waiting &&
    html`
    <${Form} label=${t("save")} act=${save}>
      <${NameField} label=${t("war.name")} name="name" first=${war.name} />
      <${NameField} label=${t("war.one")} name="one" first=${player} known=${known} required />
      <${NameField} label=${t("war.other")} name="other" first=${against} known=${known} required />
      <${Select} label=${t("war.kind")} name="kind" options=${worded("war.kind", KINDS)} first=${war.kind} />
      <${Input} label=${t("war.target")} name="target" type="number" min="1" defaultValue=${war.target} required />
    <//>
    ${
      outside.length > 0 &&
      html`
      <${Form} label=${t("war.add")} look="" act=${add}><${Select} label=${t("war.add.which")} name="match"
        options=${outside} /><//>`
    }
    <${Button} label=${t("war.delete")} act=${() => openDialog(t("war.delete"), Confirm)} />`
  );
}
