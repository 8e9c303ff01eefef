// The QR codes: those that open the page on other screens, and the one that makes a phone the camera.

import { send } from "./api.js";
import { openDialog } from "./dialog.js";
import { connection } from "./live.js";
import { Loaded } from "./loading.js";
import { t } from "./text.js";
import { html } from "./ui.js";
import { Button } from "./widgets.js";

/** Open the page to the home network, and show a code for each seat. */
export async function sharePage() {
  await send("/links", { lan: true });
  openDialog(t("direct.phones"), Links, { seatsOnly: true });
}

/** @param {object} props */
export const Links = (props) => html`<${Loaded} path="/links" parameters=${{ connection }} as=${Codes} ...${props} />`;

/** @param {Answer<{lan: boolean, can_change: boolean} & Table<Code>> & {seatsOnly?: true}} props */
function Codes({ data, again, seatsOnly }) {
  const change = () => send("/links", { lan: !data.lan }).then(again);
  const toggle =
    data.can_change &&
    html`<${Button} label=${t(data.lan ? "table.close" : "table.open")} picture="phone" act=${change} />`;
  /** @param {string} key of what they are for @param {string[]} roles */
  const codes = (key, ...roles) => html`
    <p>${t(key)}</p>
    <div class="codes">
      ${roles.map(
        (role) => html`<a href=${data[role].link}><img src=${data[role].qr} alt=${t("table.qr")} />
        ${t(`table.links.${role}`)}</a>`,
      )}
    </div>`;
  if (!data.lan) return html`<p>${t("table.links.closed")}</p>${toggle}`;
  return [
    codes("table.links.seats", "south", "north"),
    !seatsOnly && codes("table.links.open", "player", "spectator"),
    toggle,
  ];
}

/** With the way through the phone's warning. Nothing, if the camera is another. @param {Answer<Code | null>} props */
export const PhoneGuide = ({ data }) =>
  data &&
  html`
  <h2>${t("phone.title")}</h2>
  <div class="codes"><a href=${data.link} target="_blank" rel="noreferrer"><img src=${data.qr} alt=${t("phone.link")} />
    </a></div>
  <ol>
    <li>${t("phone.scan")}</li>
    <li>
      ${t("phone.warning", { host: new URL(data.link).hostname })}
      <ul>${["safari", "chrome", "firefox"].map((name) => html`<li>${t(`phone.warning.${name}`)}</li>`)}</ul>
    </li>
    <li>${t("phone.allow")} ${t("phone.another")}</li>
  </ol>`;
