// What lies over the screen: one dialog at a time, and the notice that says why the table refused something.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Refusal } from "./api.js";
import { icon } from "./icons.js";
import { t } from "./text.js";
import { html, redraw } from "./ui.js";

const NOTICE_MS = 6000; // long enough to read two lines

/** @type {{title: string, Content: Function, props: object} | null} */
let open = null;
/** @type {Drawn} */
let notice = null;
let noticeTimer = 0;

/** `Content` is drawn with these props and the newest state. @param {string} title @param {Function} Content */
export function openDialog(title, Content, props = {}) {
  open = { title, Content, props };
  notify();
}

export function closeDialog() {
  open = null;
  notify();
}

/** Show a notice, or with none clear it. One in a dialog stays while that is open. @param {Drawn} [words] */
export function notify(words) {
  notice = words;
  clearTimeout(noticeTimer);
  if (words && !open) noticeTimer = setTimeout(() => notify(), NOTICE_MS);
  redraw();
}

/** The notice, unless a dialog has it. A screen with a banner shows it there, where it covers nothing. */
export const openNotice = () => !open && notice;

/** @param {Refusal} refusal */
export const reason = ({ message, detail }) => html`${message} <span lang="en">${detail}</span>`;

/** Do something that the table may refuse, and say so if it does. @param {() => unknown} action */
export async function attempt(action) {
  notify();
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(reason(error));
  }
}

/** @param {{state?: State}} props */
export function Overlays({ state }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    element.current?.close(); // which gives the focus back
    if (open) element.current?.showModal();
  }, [open]);
  const onClose = () => element.current?.open || (open && closeDialog());
  return html`
    <div id="toast" role="status">${openNotice()}</div>
    <dialog ref=${element} aria-label=${open?.title} onClose=${onClose}>
      ${
        open &&
        html`
        <div key=${open}>
          <header>
            <h2>${open.title}</h2>
            <button class="plain round" aria-label=${t("close")} onClick=${closeDialog}>${icon("close")}</button>
            <p class="problem" role="alert">${notice}</p>
          </header>
          <${open.Content} ...${open.props} state=${state} />
        </div>`
      }
    </dialog>`;
}
