// The list of past matches, and its search.

import { useState } from "preact/hooks";
import { Loaded } from "../loading.js";
import { t } from "../text.js";
import { html, redraw } from "../ui.js";
import { Button, Card, Input, Select } from "../widgets.js";
import { download, historyScreen } from "./frame.js";
import { points, summary, versus } from "./words.js";

const PAGE = 30; // matches at a time
/** It outlives the screen, so that coming back from a replay finds the same list. @type {Table<string>} */
const wanted = {};

export const Matches = historyScreen("matches", "/players", Search);

/** @param {Answer<string[]>} props */
function Search({ data: players }) {
  if (!players.includes(wanted.player)) wanted.player = "";
  /** @param {{target: HTMLInputElement}} event */
  function onChange({ target }) {
    if (target.validity.valid) wanted[target.name] = target.value;
    redraw();
  }
  const anyone = [["", t("search.anyone")], ...players.map((name) => [name])];
  const kept = [
    ["", t("search.kept")],
    ["true", t("search.deleted")],
  ];
  return html`
    <${Card}>
      <div class="fields narrow" role="search" onChange=${onChange}>
        <${Select} label=${t("stats.player")} name="player" options=${anyone} first=${wanted.player} />
        <${Select} label=${t("search.show")} name="deleted" options=${kept} first=${wanted.deleted} />
        ${["since", "until"].map(
          (name) => html`
          <${Input} label=${t(`search.${name}`)} name=${name} type="date" max="9999-12-31"
            defaultValue=${wanted[name]} />`,
        )}
      </div>
    <//>
    <${Card}>${from(0)}<div class="row">
      ${["xlsx", "csv", "json"].map((format) => download(format, "/export", { ...wanted, format }))}</div><//>`;
}

/** @param {number} skip */
const from = (skip) =>
  html`<${Loaded} path="/matches" parameters=${{ ...wanted, skip, limit: PAGE + 1 }} as=${List} skip=${skip} />`;

/** @param {Answer<Listed[]> & {skip: number}} props */
function List({ data: matches, skip }) {
  const [more, setMore] = useState(false);
  if (!matches.length)
    return html`<p role="status">${t(Object.values(wanted).some(Boolean) ? "search.none" : "matches.none")}</p>`;
  const older = more
    ? from(skip + PAGE)
    : html`<p><${Button} label=${t("matches.more")} act=${() => setMore(true)} /></p>`;
  return html`
    <ul class="entries">
      ${matches.slice(0, PAGE).map(
        (match) => html`
        <li><a href="#/match/${match.id}">
          <span><b>${versus(match)}</b><small>${summary(match, t(`option.variant.${match.variant}`))}</small></span>
          <strong>${points(match)}</strong>
        </a></li>`,
      )}
    </ul>
    ${matches.length > PAGE && older}`;
}
