// The wizard's last step: what the new profile reads, live, before it is saved.

import { send } from "../api.js";
import { thumbnail } from "../board/art.js";
import { Board } from "../board/board.js";
import { pickTile } from "../board/picker.js";
import { FACES, squareAt } from "../board/places.js";
import { Viewfinder } from "../camera.js";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";
import { finishing, marked, Step, sending } from "./step.js";

/** @param {Point} point */
function tap(point) {
  const square = squareAt(point);
  if (square) pickTile(square, (tile) => send("/setup/correction", { square, tile }));
}

/** @param {{setup: Setup}} props */
export function Check({ setup }) {
  const { tiles, unsure, die, die_faces: taught, printed, battle, sound } = setup;
  const wrong = setup.marks.filter(({ name, good }) => name && !good).map(({ name }) => name);
  return html`
    <${Step} setup=${setup} picture=${html`<${Board} tiles=${tiles} marks=${{ unsure, wrong }} hand=${{ tap }} />`}
      buttons=${finishing(setup, () => send("/setup/finish"))}>
      ${battle && html`<p class="note">${t("setup.check.battle")}</p>`}
      <${Viewfinder}>${marked(setup)}<//>
      <p class="row">
        ${!printed && sending("setup.check.ends", "ends")}
        ${sending("setup.check.leds", "step", { step: "leds" }, { disabled: !sound })}
      </p>
      <p class="row">
        ${die && (die.face === null ? t("setup.check.no-die") : [thumbnail(`die-${die.face}`), t("die.shows", die)])}
      </p>
      <details hidden=${!die}>
        <summary>${t("setup.die")}</summary>
        <p>${t("setup.die.text")}</p>
        <p class="row">
          ${FACES.map(
            (face) => html`
            <${Button} label=${t("setup.die.face", { face })} picture=${face} look="round"
              aria-pressed=${taught.includes(face)}
              act=${() => send("/setup/die", { face })} />`,
          )}
          ${
            taught.length > 0 &&
            html`<${Button} label=${t("setup.die.forget")} act=${() => send("/setup/die", {}, "DELETE")} />`
          }
        </p>
      </details>
    <//>`;
}
