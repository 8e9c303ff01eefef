// What the wizard's steps share.

import { send } from "../api.js";
import { said, t } from "../text.js";
import { classes, html } from "../ui.js";
import { Button, Card, paragraphs } from "../widgets.js";

const MOST_LEFT = 10; // tiles on the island that could be the next game's blocks

/** A button that sends the wizard something. @param {string} key of its label @param {string} route */
export const sending = (key, route, body = {}, more = {}) =>
  html`<${Button} label=${t(key)} act=${() => send(`/setup/${route}`, body)} ...${more} />`;

/** The button that leads on. @param {string} key of its label @param {string} route */
export const onward = (key, route, body = {}, more = {}) => sending(key, route, body, { look: "primary", ...more });

/** @param {Parent & {setup: Setup, picture: Drawn, buttons: Drawn, text?: string}} props */
export function Step({ setup, picture, buttons, children, text = `setup.${setup.step}.text` }) {
  const earlier = setup.steps[setup.steps.indexOf(setup.step) - 1];
  return html`
    <div class="stage">${picture}</div>
    <${Card}>
      <h1>${t(`setup.${setup.step}`)}</h1>
      ${paragraphs(text)}
      <div role="status">${setup.advice.map(
        ({ good, text }) => html`<p class=${classes("note", good && "good")}>${said(text)}</p>`,
      )}</div>
      ${children}
      <p class="row">${earlier && sending("back", "step", { step: earlier }, { picture: "back" })}${buttons}</p>
      ${
        setup.optional &&
        html`<${Button} label=${t("setup.cancel")} look="plain" act=${() => send("/setup", {}, "DELETE")} />`
      }
    <//>`;
}

/** The squares and pads that the advice speaks of, to lie over a picture. @param {Setup} setup */
export function marked({ marks }) {
  /** @param {Setup["marks"][0]} mark whose outline is in shares of the picture */
  function label({ name, outline, good }) {
    const [xs, ys] = [0, 1].map((axis) => outline.map((point) => 100 * point[axis]));
    return (
      name &&
      html`<b class=${good && "good"}
        style=${{ left: `${(Math.min(...xs) + Math.max(...xs)) / 2}%`, top: `${Math.min(...ys)}%` }}>${name}</b>`
    );
  }
  return html`
    <div class="marks" aria-hidden="true">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none">
        ${["halo", "ink"].map((look) =>
          marks.map(
            ({ outline, good }) => html`<polygon class=${classes(look, good && "good")} points=${outline.join(" ")} />`,
          ),
        )}
      </svg>
      ${marks.map(label)}
    </div>`;
}

/**
 * The button that saves. It waits for the box to be cleared away, or the referee would try to make a game of it.
 * @param {Setup} setup @param {() => unknown} act
 */
export function finishing({ battle, printed, sound, tiles }, act) {
  const boxed = !battle && !printed && Object.keys(tiles).length > MOST_LEFT;
  const label = t(boxed ? "setup.finish.clear" : battle ? "setup.finish.battle" : "setup.finish");
  return html`<${Button} label=${label} look="primary" disabled=${boxed || !sound} act=${act} />`;
}
