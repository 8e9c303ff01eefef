// A live picture. The next frame is asked for only when the last has arrived, so a slow phone just sees fewer.

import { useEffect, useState } from "preact/hooks";
import { address } from "./api.js";
import { t } from "./text.js";
import { html } from "./ui.js";

const PAUSE_MS = 130; // between frames, at least: smooth enough to aim by

/** The address of the newest frame, or "" while there is none. @param {"camera" | "flat"} view */
export function useFrame(view) {
  const [frame, setFrame] = useState("");
  useEffect(() => () => URL.revokeObjectURL(frame), [frame]);
  useEffect(() => {
    let wanted = true;
    async function next() {
      const started = performance.now();
      if (wanted && !document.hidden) setFrame(await fetchFrame(view).catch(() => ""));
      if (wanted) setTimeout(next, Math.max(PAUSE_MS, performance.now() - started));
    }
    next();
    return () => {
      wanted = false;
    };
  }, [view]);
  return frame;
}

/** @param {string} view */
async function fetchFrame(view) {
  const response = await fetch(address("/picture", { view }));
  if (response.status !== 200) return "";
  const frame = Object.assign(new Image(), { src: URL.createObjectURL(await response.blob()) });
  await frame.decode(); // so that the swap does not flicker
  return frame.src;
}

/** @param {Parent} props */
export function Viewfinder({ children }) {
  const frame = useFrame("camera");
  const picture = frame ? html`<img src=${frame} alt=${t("camera.live")} />` : html`<p>${t("camera.none")}</p>`;
  return html`<div class="viewfinder">${picture}${children}</div>`;
}
