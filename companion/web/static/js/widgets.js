// Buttons, fields, dialogs and notices that every screen uses.

import { DOUBLE_TAP_MS, Refusal } from "./api.js";
import { classes, html, replace } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./text.js";

const TOAST_MS = 6000;
const lastTaps = new Map(); // by a button's key, since the first tap may have had it drawn again
let toastTimer;

export function toast(...content) {
  const notice = [...document.querySelectorAll("dialog[open] .problem")].at(-1) ?? document.getElementById("toast");
  replace(notice, content);
  clearTimeout(toastTimer);
  if (notice.id === "toast") toastTimer = setTimeout(() => replace(notice), TOAST_MS);
}

/** Do something that the table may refuse, and say so if it does. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, error.detail && html("span", { lang: "en" }, " ", error.detail));
  }
}

/**
 * A button that ignores taps until its action has finished. `look` is "primary", "danger" or "plain".
 * With `once`, a double tap counts as one.
 */
export function button(label, action, { picture, look, pictureOnly, once, key = label, ...attributes } = {}) {
  async function onclick({ timeStamp }) {
    if (element.ariaBusy || (once && timeStamp - lastTaps.get(key) < DOUBLE_TAP_MS)) return;
    lastTaps.set(key, timeStamp);
    element.ariaBusy = "true";
    await attempt(action).finally(() => (element.ariaBusy = null));
  }
  const name = pictureOnly ? { "aria-label": label, title: label } : {};
  const element = html(
    "button",
    { type: "button", class: classes(look, pictureOnly && "round"), "data-key": key, onclick, ...name, ...attributes },
    typeof picture === "string" ? icon(picture) : picture,
    !pictureOnly && html("span", {}, label),
  );
  return element;
}

export const row = (...children) => html("div", { class: "row" }, children);

export const page = (title, ...children) => html("div", { class: "page" }, html("h1", {}, title), children);

export const card = (title, ...children) =>
  html("section", { class: "card" }, title && html("h2", {}, title), children);

export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

/** `options` are [value, label] pairs. */
export const select = (name, options, chosen, attributes = {}) =>
  html(
    "select",
    { name, "data-key": name, ...attributes },
    options.map(([value, label]) => html("option", { value, selected: String(value) === String(chosen) }, label)),
  );

export function form(onSubmit, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(() => onSubmit(Object.fromEntries(new FormData(element)))).finally(() => (element.ariaBusy = null));
  }
  const element = html("form", { onsubmit }, children);
  return element;
}

export const submit = (label) => html("button", { class: "primary" }, label);

export const table = (caption, headings, rows) =>
  html(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": caption },
    html(
      "table",
      {},
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          headings.map((heading) => html("th", { scope: "col" }, heading)),
        ),
      ),
      html(
        "tbody",
        {},
        rows.map((cells) =>
          html(
            "tr",
            {},
            cells.map((cell) => html("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

/** Open a dialog. `content` is given a function that closes it. */
export function dialog(title, content) {
  const opener = document.activeElement?.dataset.key;
  const close = () => element.close();
  function onclose() {
    element.remove();
    // The button that opened it may have been drawn again since.
    if (opener && !document.querySelector("dialog"))
      document.querySelector(`[data-key="${CSS.escape(opener)}"]`)?.focus();
  }
  const element = html(
    "dialog",
    { "aria-label": title, onclose },
    html("h2", {}, title),
    content(close),
    html("p", { class: "problem", role: "alert" }),
    button(t("close"), close, { picture: "close", pictureOnly: true, look: "plain close" }),
  );
  document.body.append(element);
  element.showModal();
}

/** A dialog of choices, each a [label, action, button options]. It closes once one has been carried out. */
export function choose(title, explanation, choices) {
  dialog(title, (close) => [
    explanation && html("p", {}, explanation),
    row(
      choices.map(([label, action, options]) =>
        button(
          label,
          async () => {
            await action();
            close();
          },
          options,
        ),
      ),
    ),
  ]);
}
