// The buttons, fields and cards that every screen uses.

import { useRef, useState } from "preact/hooks";
import { DOUBLE_TAP_MS } from "./api.js";
import { attempt, closeDialog } from "./dialog.js";
import { icon } from "./icons.js";
import { t } from "./text.js";
import { classes, html } from "./ui.js";

const FINGER_PX = 20; // how far apart the two taps of a double one may land
const REACTION_MS = 180; // nobody means to tap what appeared less than this long ago

// controls.css keeps taps from a new button. One that is not under the last tap need only outlast a person's reaction.
let [tapX, tapY] = [0, 0];
addEventListener("pointerup", ({ clientX, clientY }) => {
  [tapX, tapY] = [clientX, clientY];
});
addEventListener("animationstart", ({ target, animationName }) => {
  if (animationName !== "arrive" || !(target instanceof Element)) return;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  const gap = Math.max(left - tapX, tapX - right, top - tapY, tapY - bottom);
  if (gap > FINGER_PX) target.getAnimations()[0]?.updatePlaybackRate(DOUBLE_TAP_MS / REACTION_MS);
});

/** Gives whether an action is under way, and a way to start one that does nothing while it is. */
function useBusy() {
  const [busy, setBusy] = useState(false);
  /** @param {() => unknown} action */
  async function start(action) {
    if (busy) return;
    setBusy(true);
    await attempt(action).finally(() => setBusy(false));
  }
  return { "aria-busy": busy || null, start };
}

/**
 * A new label makes a new element, which controls.css keeps from a finger that was meant for the old one.
 * `look` is "primary", "danger", "plain" or "round", which shows only the picture.
 * With `once`, a double tap counts as one. With `closes`, the dialog closes if the action is not refused.
 * @param {{label: string, act: () => unknown, picture?: Drawn, look?: string, once?: true, closes?: true}} props
 */
export function Button({ label, act, picture, look = "", once, closes, ...attributes }) {
  const { start, ...busy } = useBusy();
  const tapped = useRef(-Infinity);
  /** @param {Event} event */
  function onClick({ timeStamp }) {
    if (once && timeStamp - tapped.current < DOUBLE_TAP_MS) return;
    tapped.current = timeStamp;
    start(async () => {
      await act();
      if (closes) closeDialog();
    });
  }
  const name = look.includes("round") && { "aria-label": label, title: label };
  return html`
    <button key=${label} type="button" class=${look} onClick=${onClick} ...${{ ...busy, ...name, ...attributes }}>
      ${typeof picture === "string" ? icon(picture) : picture}${!name && html`<span>${label}</span>`}
    </button>`;
}

/** A link to another screen, which looks like a button. @param {{label: string, to: string, look?: string}} props */
export const Link = ({ label, to, look }) =>
  html`<a key=${to} class=${classes("button", look)} href="#/${to}">${label}</a>`;

/**
 * `act` is given the answers by name.
 * @param {Parent & {label?: string, look?: string, stays?: true, act: Function}} props
 */
export function Form({ label, look = "primary", stays, act, children }) {
  const { start, ...busy } = useBusy();
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onSubmit(event) {
    event.preventDefault();
    start(async () => {
      await act(Object.fromEntries(new FormData(event.target)));
      if (!stays) closeDialog();
    });
  }
  return html`<form onSubmit=${onSubmit} ...${busy}>${children}${label && html`<button class=${look}>${label}</button>`}
    </form>`;
}

/** @param {{label: string}} props */
export const Input = ({ label, ...attributes }) =>
  html`<label class="field"><span>${label}</span><input autocomplete="off" ...${attributes} /></label>`;

/**
 * `options` are [value, label].
 * @param {{label: string, options: unknown[][], first?: unknown, onValue?: Function}} props
 */
export function Select({ label, options, first, onValue, ...attributes }) {
  const onChange = (/** @type {Changed} */ { currentTarget: { value } }) => attempt(() => onValue?.(value));
  return html`
    <label class="field">
      <span>${label}</span>
      <select onChange=${onChange} ...${attributes}>
        ${options.map(
          ([value, text]) => html`<option value=${value} selected=${value === first}>${text ?? value}</option>`,
        )}
      </select>
    </label>`;
}

/** Options whose labels are in the catalogue. @param {string} table @param {string[]} values */
export const worded = (table, values) => values.map((value) => [value, t(`${table}.${value}`)]);

/** @param {Parent & {title: string}} props */
export const Page = ({ title, children }) => html`<div class="page"><h1>${title}</h1>${children}</div>`;

/** @param {Parent & {title?: Drawn}} props */
export const Card = ({ title, children }) =>
  html`<section class="card">${title && html`<h2>${title}</h2>`}${children}</section>`;

/** @param {string} key of a text with a paragraph on each line */
export const paragraphs = (key) =>
  t(key)
    .split("\n")
    .map((line) => html`<p>${line}</p>`);

/** @param {{caption: string, headings: string[], rows: Drawn[][]}} props */
export const Rows = ({ caption, headings, rows }) => html`
  <div class="scroll" tabindex="0" role="group" aria-label=${caption}>
    <table>
      <thead><tr>${headings.map((heading) => (heading ? html`<th scope="col">${heading}</th>` : html`<td />`))}</tr>
        </thead>
      <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>
  </div>`;
