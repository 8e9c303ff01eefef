// What the screens for looking back share.

import { address } from "../api.js";
import { Loaded } from "../loading.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Page } from "../widgets.js";

const TABS = ["matches", "players", "wars", "statistics"];

/**
 * A screen under the tabs, which draws `as` with a route's answer.
 * @param {string} name @param {string} path @param {Function} as
 */
export const historyScreen =
  (name, path, as) =>
  (/** @type {Visit} */ { state }) =>
    html`
  <${Page} title=${t("nav.matches")}>
    <div class="tabs">${TABS.map(
      (tab) => html`<a href="#/${tab}" aria-current=${tab === name ? "page" : null}>
      ${t(`title.${tab}`)}</a>`,
    )}</div>
    <${Loaded} path=${path} as=${as} mayChange=${state.role === "player"} />
  <//>`;

/** @param {string} format @param {string} path */
export const download = (format, path, parameters = {}) =>
  html`<a class="button" href=${address(path, parameters)} download="">${t(`export.${format}`)}</a>`;
