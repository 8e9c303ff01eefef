// A field for a name, with the log's players to pick from, so that one person keeps one spelling.

import { useState } from "preact/hooks";
import { t } from "../text.js";
import { html } from "../ui.js";
import { Input } from "../widgets.js";

/**
 * It starts from `first`, unless its parent keeps the `value`. What is typed takes the old name's place.
 * @param {{label: string, known?: string[], first?: string, value?: string, onValue?: (name: string) => void}} props
 */
export function NameField({ label, known = [], first = "", value, onValue, ...attributes }) {
  const [own, setOwn] = useState(first);
  const onInput = (/** @type {Changed} */ { currentTarget }) => (onValue ?? setOwn)(currentTarget.value);
  return html`
    <div class="picking">
      <${Input} label=${label} maxlength="200" value=${value ?? own} onInput=${onInput}
        onFocus=${(/** @type {Changed} */ { currentTarget }) => currentTarget.select()} ...${attributes} />
      ${
        known.length > 0 &&
        html`
        <select aria-label=${t("player.choose", { label })} value="" onChange=${onInput}>
          <option hidden value="" />${known.map((name) => html`<option value=${name}>${name}</option>`)}
        </select>`
      }
    </div>`;
}
