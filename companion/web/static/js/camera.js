// A live picture. The next frame is asked for only when the last has arrived, so a slow phone just sees fewer.

import { address } from "./api.js";
import { html } from "./dom.js";
import { t } from "./text.js";

const PAUSE_MS = 130;

/** Keep an <img> or an SVG <image> fresh for as long as it is on the page. */
export function keepFresh(element, view, width) {
  const attribute = element instanceof SVGElement ? "href" : "src";
  let shown;

  async function next() {
    if (!element.isConnected) return URL.revokeObjectURL(shown);
    const started = performance.now();
    if (!document.hidden && element.getClientRects().length)
      await fetchFrame().catch(() => element.classList.add("stale"));
    setTimeout(next, Math.max(PAUSE_MS, performance.now() - started));
  }

  async function fetchFrame() {
    const response = await fetch(address("/picture", { view, width }));
    element.classList.toggle("stale", response.status !== 200);
    if (response.status !== 200) return;
    const frame = new Image();
    frame.src = URL.createObjectURL(await response.blob());
    await frame.decode(); // so that the swap does not flicker
    element.setAttribute(attribute, frame.src);
    URL.revokeObjectURL(shown);
    shown = frame.src;
  }

  setTimeout(next);
  return element;
}

export const viewfinder = () =>
  html(
    "div",
    { class: "viewfinder live" },
    html("span", {}, t("camera.none")),
    keepFresh(html("img", { alt: t("camera.live") }), "camera", 960),
  );
