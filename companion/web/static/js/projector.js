// The projector's page. The table sends each slide ready to draw, in this page's own pixels.

import { address, get } from "./api.js";
import { follow } from "./live.js";
import { recall } from "./preferences.js";
import { changeLanguage, t } from "./text.js";

const LINE = 100; // the height at which a line of text is set, before it is laid in its box
const RESIZED_MS = 300; // a window that is being dragged to size is not calibrated at each step
const SILENCE_MS = 1500; // the table speaks far more often
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const notice = /** @type {HTMLElement} */ (document.querySelector("p"));

const clear = () =>
  Object.assign(canvas, { width: innerWidth * devicePixelRatio, height: innerHeight * devicePixelRatio });

/** @param {Slide} slide */
function draw({ shapes, texts }) {
  clear();
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const { colour, points } of shapes) {
    pen.fillStyle = `rgb(${colour.join()})`;
    pen.fill(new Path2D(`M${points.join("L")}z`));
  }
  Object.assign(pen, { font: `700 ${0.75 * LINE}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  for (const { words, corners, shape, colour } of texts) {
    const [[left, bottom], [right, lower], , [upper, top]] = corners;
    const width = shape * LINE;
    pen.save();
    pen.transform(
      (right - left) / width,
      (lower - bottom) / width,
      (left - upper) / LINE,
      (bottom - top) / LINE,
      upper,
      top,
    );
    pen.fillStyle = `rgb(${colour.join()})`;
    pen.fillText(words, width / 2, LINE / 2, width);
    pen.restore();
  }
}

// A page that nobody can see leaves the projector to another.
const path = () => (document.hidden ? "" : address("/projector", { width: innerWidth, height: innerHeight }));
const keepAwake = () => navigator.wakeLock?.request().catch(() => {}); // only some browsers and addresses allow it

const locked = () => notice.replaceChildren(t("locked.text"));

await changeLanguage(recall("language") ?? "");
document.title = `${t("projector.title")} · Island`;
const connect = follow(
  draw,
  clear, // light that the table does not know of could mislead its camera
  locked,
  path,
  SILENCE_MS,
);
get("/links").catch(locked); // only the players' link may ask that, or drive the projector
let resizing = 0;
addEventListener("resize", () => {
  clear();
  clearTimeout(resizing);
  resizing = setTimeout(connect, RESIZED_MS);
});
addEventListener("click", () => document.documentElement.requestFullscreen?.());
document.addEventListener("visibilitychange", () => (document.hidden ? connect() : keepAwake()));
keepAwake();
