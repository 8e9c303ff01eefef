// Asking the table for something that is not in the state, and waiting for it.

import { useEffect, useState } from "preact/hooks";
import { address, Refusal, request } from "./api.js";
import { reason } from "./dialog.js";
import { t } from "./text.js";
import { html } from "./ui.js";
import { Card, Link } from "./widgets.js";

/** The latest answer from a route, which is empty until the first comes. @param {string} path */
export function useAnswer(path, parameters = {}) {
  const [answer, setAnswer] = useState(/** @type {{data?: any, refusal?: Refusal}} */ ({}));
  const [asked, ask] = useState({});
  const url = address(path, parameters);
  useEffect(() => {
    let wanted = true; // until a newer question is on its way
    request(url).then(
      (data) => wanted && setAnswer({ data }),
      (refusal) => wanted && setAnswer({ refusal }),
    );
    return () => {
      wanted = false;
    };
  }, [url, asked]);
  return { ...answer, answer, waiting: !Object.keys(answer).length, again: () => ask({}) };
}

/**
 * Draws `as` with the answer, or says why there is none. Each answer makes new elements, so that a button that moves
 * into the place of one that was just tapped does not take the second tap.
 * @param {{path: string, parameters?: object, as: Function}} props
 */
export function Loaded({ path, parameters, as, ...props }) {
  const { data, refusal, answer, waiting, again } = useAnswer(path, parameters);
  if (waiting) return html`<p role="status">${t("loading")}</p>`;
  return refusal ? refused(refusal) : html`<${as} key=${answer} data=${data} again=${again} ...${props} />`;
}

export const refused = (refusal = new Refusal({ error: "missing" })) => html`
  <${Card}>
    <p role="alert">${reason(refusal)}</p>
    ${refusal.code === "missing" && html`<${Link} label=${t("matches.all")} to="matches" />`}
  <//>`;
