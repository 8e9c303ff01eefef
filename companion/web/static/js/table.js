// The table itself: its devices, the links that open it, and setting it up again.

import { useState } from "preact/hooks";
import { send } from "./api.js";
import { Viewfinder } from "./camera.js";
import { Links, PhoneGuide } from "./links.js";
import { Loaded } from "./loading.js";
import { t } from "./text.js";
import { html } from "./ui.js";
import { Button, Card, Page } from "./widgets.js";

/** @param {State["devices"]} devices */
export const deviceList = (devices = []) => html`
  <ul class="devices" aria-label=${t("devices")}>
    ${devices.map(
      ({ name, working, problem }) => html`
      <li class=${!working && "broken"}>
        ${t(working ? "device.working" : "device.broken", { name: t(`device.${name}`) })} <span lang="en">${problem}
          </span>
      </li>`,
    )}
  </ul>`;

const startWizard = () => send("/setup").then(() => location.assign("#/play"));

function Forget() {
  const [done, setDone] = useState(false);
  return html`
    <p role="status">${t(done ? "table.learnt.done" : "table.learnt")}</p>
    <${Button} label=${t("table.learnt.forget")} act=${() => send("/learnt", {}, "DELETE").then(() => setDone(true))} />`;
}

/** @param {Visit} props */
export const TableScreen = ({ state }) => html`
  <${Page} title=${t("title.table")}>
    <div class="columns">
      <${Card} title=${t("table.links")}><${Links} /><//>
      <${Card} title=${t("devices")}>
        ${deviceList(state.devices)}${state.game?.mode !== "direct" && html`<${Viewfinder} />`}<//>
      <${Card} title=${t("projector.title")}>
        <p>${t("projector.text")}</p>
        <a class="button" href="/projector" target="_blank">${t("projector.open")}</a>
      <//>
      <${Card}><${Loaded} path="/phone" as=${PhoneGuide} /><//>
      <${Card} title=${t("table.again")}>
        <p>${t(state.can_set_up ? "table.again.text" : "table.again.command")}</p>
        ${state.can_set_up && html`<${Button} label=${t("table.again.start")} picture="camera" act=${startWizard} />`}
        ${state.can_change_mode && html`<${Forget} />`}
      <//>
    </div>
  <//>`;
