// The wizard's proof: the owner moves some tiles and throws the die, and sees each one read.

import { send } from "../api.js";
import { thumbnail } from "../board/art.js";
import { Board } from "../board/board.js";
import { pickTile } from "../board/picker.js";
import { FACES, squareAt } from "../board/places.js";
import { Viewfinder } from "../camera.js";
import { t, tileName } from "../text.js";
import { html } from "../ui.js";
import { Button } from "../widgets.js";
import { marked, onward, Step, sending, sideUp } from "./step.js";

/** @param {Point} point */
function tap(point) {
  const square = squareAt(point);
  if (square) pickTile(square, (tile) => send("/setup/correction", { square, tile }));
}

/** @param {string} picture @param {string} words @param {boolean} done */
const task = (picture, words, done) => html`
  <li class=${done && "done"}>${thumbnail(picture)}${words}${
    done && html`<b role="img" aria-label=${t("setup.check.done")}>✓</b>`
  }</li>`;

/** @param {Task} wanted */
const move = ({ square, tile, numeral, done }) =>
  task(sideUp(tile, numeral), t("setup.check.task", { square, tile: tileName(tile) }), done);

/** @param {{setup: Setup}} props */
export function Check({ setup }) {
  const { proof, tiles, unsure, die, die_faces: taught } = setup;
  const belongs = proof.tasks.filter(({ done }) => proof.sound && !done).map(({ square }) => square);
  const marks = { unsure, belongs, wrong: setup.marks.map(({ name }) => name).filter(Boolean) };
  // Once a tile has been moved for the proof, the table is no longer laid out for the photo.
  const retake = setup.advice.some(({ good }) => !good) && !proof.tasks.some(({ square }) => square in tiles);
  return html`
    <${Step} setup=${setup} picture=${html`<${Board} tiles=${tiles} marks=${marks} hand=${{ tap }} />`}
      buttons=${onward("setup.check.next", "step", { step: "leds" }, { disabled: !proof.done })}>
      <${Viewfinder}>${marked(setup)}<//>
      ${retake && html`<p>${sending("setup.photo.again", "tiles", {}, { picture: "camera" })}</p>`}
      <div aria-live="polite">
        ${
          proof.sound &&
          html`
          <p>${t("setup.check.tasks")}</p>
          <ul class="tasks">
            ${proof.tasks.map(move)}
            ${proof.thrown !== null && task("die-5", t("setup.check.throw"), proof.thrown)}
          </ul>`
        }
      </div>
      <p class="row">
        ${die && (die.face === null ? t("setup.check.no-die") : [thumbnail(`die-${die.face}`), t("die.shows", die)])}
      </p>
      <details hidden=${proof.thrown === null}>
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
