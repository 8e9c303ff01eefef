// Inviting or joining another table, and leaving it.

import { useState } from "preact/hooks";
import { send } from "../api.js";
import { openDialog } from "../dialog.js";
import { NameField } from "../history/names.js";
import { useAnswer } from "../loading.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button, Form, Input } from "../widgets.js";
import { MAIN_OPTIONS, optionField } from "./new-game.js";

export const meetButton = (more = {}) =>
  html`<${Button} label=${t("distant.title")} act=${() => openDialog(t("distant.title"), Meet)} ...${more} />`;

export const leave = () => send("/distant", {}, "DELETE");

export const LeaveDialog = () =>
  html`<p>${t("distant.leave-text")}</p><${Button} label=${t("distant.leave")} look="danger" act=${leave} closes />`;

/** @param {{state: State}} props */
function Meet({ state: { game } }) {
  const asked = [useAnswer("/options"), useAnswer("/players")];
  const [choices = {}, known = []] = asked.map(({ data }) => data);
  const [name, setName] = useState(game.sides.length === 1 ? game.players[game.sides[0]] : "");
  if (asked.some(({ waiting }) => waiting)) return html`<p role="status">${t("loading")}</p>`;
  const field = (/** @type {string} */ key) => optionField(key, choices, game);
  const invite = (/** @type {Table<string>} */ options) => send("/distant/invite", { name: name.trim(), options });
  const join = (/** @type {{code: string}} */ { code }) => send("/distant/join", { name: name.trim(), code });
  const houseRules = Object.keys(choices).filter((key) => !MAIN_OPTIONS.includes(key));
  return html`
    <p>${t("distant.text")}</p>
    <${Form} label=${t("distant.join")} act=${join}>
      <${NameField} label=${t("distant.name")} name="player" known=${known} value=${name} onValue=${setName} />
      <${Input} label=${t("distant.code")} name="code" required maxlength="100" placeholder="7-guitar-tank"
        autocapitalize="off" spellcheck=${false} />
    <//>
    <${Form} label=${t("distant.invite")} act=${invite}>
      <p>${t("distant.or-invite")}</p>
      <div class="fields">${MAIN_OPTIONS.map(field)}</div>
      <details><summary>${t("word.rules")}</summary><div class="fields">${houseRules.map(field)}</div></details>
    <//>`;
}
