// The wizard. The table keeps its progress, so a reload or another phone carries on at the same step.

import { useLayoutEffect, useState } from "preact/hooks";
import { send } from "../api.js";
import { Board } from "../board/board.js";
import { Viewfinder } from "../camera.js";
import { PhoneGuide } from "../links.js";
import { Loaded } from "../loading.js";
import { noCamera } from "../play/bar.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button, Form, Input } from "../widgets.js";
import { Check } from "./check.js";
import { Leds } from "./leds.js";
import { Quad } from "./quad.js";
import { marked, onward, Step, sending } from "./step.js";

/** @type {Table<(props: {setup: Setup}) => Drawn>} */
const SCREENS = {
  camera: Camera,
  aim: Aim,
  corners: Outline,
  tray: Outline,
  tiles: Tiles,
  back: Tiles,
  check: Check,
  leds: Leds,
};

/** @param {Visit} props */
export function Wizard({ state: { setup } }) {
  const step = setup?.step ?? "";
  // Most owners never need to see the corners or the LEDs.
  const steps = (setup?.steps ?? []).filter((name) => name === step || !["corners", "leds"].includes(name));
  useLayoutEffect(() => scrollTo(0, 0), [step]);
  return html`
    <div class="wizard">
      ${["camera", "aim"].includes(step) && html`<div class="no-camera">${t("direct.invite")}${noCamera()}</div>`}
      <ol class="progress" aria-label=${t("setup.progress")}>
        ${steps.map(
          (name, index) => html`
          <li class=${index < steps.indexOf(step) && "done"} aria-current=${name === step ? "step" : null}>
            <span>${t(`setup.${name}.short`)}</span>
          </li>`,
        )}
      </ol>
      <${SCREENS[step]} key=${step} setup=${setup} />
    </div>`;
}

/** @param {{setup: Setup}} props */
function Camera({ setup }) {
  const choose = (/** @type {{source: string}} */ { source }) => send("/setup/camera", { source });
  const isPhone = setup.cameras.some(({ source, chosen }) => chosen && source === "phone");
  return html`
    <${Step} setup=${setup} picture=${html`<${Viewfinder} />`}
      buttons=${onward("setup.camera.next", "step", { step: "aim" }, { disabled: !setup.seeing })}>
      <p class="row">
        ${setup.cameras.map(
          ({ source, name, chosen }) => html`
          <${Button} label=${source === "phone" ? t("phone.name") : name || t("setup.camera.number", { source })}
            picture="camera" aria-pressed=${chosen} act=${() => choose({ source })} />`,
        )}
      </p>
      ${
        isPhone &&
        (setup.seeing
          ? html`<p class="note good">${t("phone.sending")}</p>`
          : html`<${Loaded} path="/phone"
        as=${PhoneGuide} />`)
      }
      <details>
        <summary>${t("setup.camera.network")}</summary>
        <${Form} label=${t("setup.camera.connect")} look="" act=${choose}>
          <${Input} label=${t("setup.camera.address")} name="source" type="url" required
            placeholder="http://192.168.1.20:8080/video" />
        <//>
      </details>
    <//>`;
}

/** Go on with the photo that was taken before, if there is one. @param {Setup} setup */
const keeping = ({ photos, step, steps }) =>
  photos.includes(step) && sending("setup.photo.keep", "step", { step: steps[steps.indexOf(step) + 1] });

/** @param {Setup} setup @param {string} route that takes the step's photo */
function photoButtons(setup, route) {
  const kept = keeping(setup);
  return [kept, onward(kept ? "setup.photo.again" : "setup.photo", route, {}, { picture: "camera" })];
}

/** @param {{setup: Setup}} props */
function Aim({ setup }) {
  const picture = html`<${Viewfinder}>${marked(setup)}<//>`;
  if (!setup.own_board) return html`<${Step} ...${{ setup, picture }} buttons=${photoButtons(setup, "empty")} />`;
  const text = setup.first_run && !setup.photos.length ? "setup.aim.start" : "setup.aim.own";
  const buttons = [keeping(setup), sending("setup.aim.teach", "empty"), onward("setup.aim.printed", "printed")];
  return html`<${Step} ...${{ setup, picture, buttons, text }} />`;
}

/** The corners of the grid, or of the tray. @param {{setup: Setup}} props */
function Outline({ setup }) {
  const { step, size } = setup;
  const [corners, setCorners] = useState(step === "tray" ? setup.tray : setup.corners);
  const quad = html`<${Quad} ...${{ step, size, corners, setCorners }}>${marked(setup)}<//>`;
  const skip = step === "tray" && sending("setup.tray.skip", step, { corners: null });
  return html`<${Step} setup=${setup} picture=${quad}
    buttons=${[skip, onward(`setup.${step}.next`, step, { corners })]} />`;
}

/** @param {{setup: Setup}} props */
function Tiles({ setup }) {
  const turned = Object.entries(setup.example).map(([square, tile]) => [square, tile.replace(" ", "-numeral ")]);
  const drawn = html`<${Board} tiles=${setup.step === "back" ? Object.fromEntries(turned) : setup.example} />`;
  return html`<${Step} setup=${setup} picture=${drawn} buttons=${photoButtons(setup, "tiles")}>
    <${Viewfinder}>${marked(setup)}<//><//>`;
}
