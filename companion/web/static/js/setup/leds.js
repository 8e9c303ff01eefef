// The wizard's step for a table with LEDs: light a pattern, and let the camera find the LEDs if it looks wrong.

import { useState } from "preact/hooks";
import { send } from "../api.js";
import { Board } from "../board/board.js";
import { at, pointOf } from "../board/places.js";
import { hasText, percent, t } from "../text.js";
import { classes, html } from "../ui.js";
import { Form, Input, Select } from "../widgets.js";
import { finishing, Step, sending } from "./step.js";

/** @param {{setup: Setup}} props */
export function Leds({ setup }) {
  const { leds, tiles } = setup;
  const [[driver, setDriver], [host, setHost]] = [useState(leds.driver), useState(leds.host)];
  const light = () => send("/setup/leds", { driver, host: host.trim() });
  const pattern = Object.entries(leds.lit).map(
    ([square, colour]) =>
      html`<circle transform=${at(pointOf(square))} r=".38" fill="rgb(${colour.join()})" stroke="#fff"
        stroke-width=".06" />`,
  );
  const drivers = leds.drivers.map(({ name }) => [name, hasText(`leds.${name}`) ? t(`leds.${name}`) : name]);
  const finish = () => light().then(() => send("/setup/finish"));
  return html`
    <${Step} setup=${setup} picture=${html`<${Board} tiles=${tiles}>${pattern}<//>`}
      buttons=${finishing(setup, finish)}>
      <${Form} label=${driver !== "none" && t("leds.test")} look="" act=${light}>
        <${Select} label=${t("leds.driver")} options=${drivers} value=${driver} onValue=${setDriver} />
        ${
          leds.drivers.some((it) => it.name === driver && it.needs_host) &&
          html`
          <${Input} label=${t("leds.host")} maxlength="253" autocapitalize="off" value=${host}
            onInput=${(/** @type {Changed} */ { currentTarget }) => setHost(currentTarget.value)} />`
        }
      <//>
      <div role="status">${outcome(leds)}</div>
    <//>`;
}

/** @param {Setup["leds"]} leds */
function outcome({ lit, finding, found }) {
  if (finding !== null) return html`<p class="note">${t("leds.finding", { share: percent(finding) })}</p>`;
  return (
    Object.keys(lit).length > 0 &&
    html`
    ${found !== null && html`<p class=${classes("note", found === 144 && "good")}>${t("leds.found", { found })}</p>`}
    <p>${t("leds.compare")}</p>
    ${sending("leds.find", "leds/find", {}, { picture: "camera" })}`
  );
}
