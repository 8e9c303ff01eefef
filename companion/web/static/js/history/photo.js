// A photo of the table. A tap shows it at its full size, to scroll about in.

import { useState } from "preact/hooks";
import { openDialog } from "../dialog.js";
import { html } from "../ui.js";

/** @param {{src?: string, alt: string}} props */
export function Photo({ src, alt }) {
  const [lost, setLost] = useState(/** @type {string | undefined} */ (undefined));
  const Whole = () =>
    html`<div class="scroll whole" tabindex="0" role="group" aria-label=${alt}><img src=${src} alt=${alt} /></div>`;
  return (
    src &&
    src !== lost &&
    html`
    <button type="button" class="plain photo" onClick=${() => openDialog(alt, Whole)}>
      <img src=${src} alt=${alt} onError=${() => setLost(src)} />
    </button>`
  );
}
