// Four corners to drag, or to move with the arrow keys, over the photo of the empty table.

import { useMemo, useState } from "preact/hooks";
import { address } from "../api.js";
import { t } from "../text.js";
import { html } from "../ui.js";

/** @type {Table<number[]>} */
const STEPS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const ZOOM = 3; // of the lens

/**
 * `size` and `corners` are in the photo's pixels.
 * @param {Parent & {step: string, size: number[], corners: number[][], setCorners: Function}} props
 */
export function Quad({ step, size, corners, setCorners, children }) {
  const photo = useMemo(() => address("/picture", { view: "empty", width: 1920, taken: Date.now() }), []);
  // The corner that is held, how far it is from the pointer, and the photo's pixels to one of the screen's.
  const [grip, setGrip] = useState(/** @type {{index: number, offset: number[], scale: number} | null} */ (null));
  /** @param {number} index @param {(along: number, axis: number) => number} move */
  const put = (index, move) =>
    setCorners(
      corners.with(
        index,
        corners[index].map((along, axis) => Math.min(Math.max(move(along, axis), 0), size[axis] - 1)),
      ),
    );

  /** @param {number[]} corner @param {number} index */
  function handle([x, y], index) {
    /** @type {Table<(event: PointerEvent & KeyboardEvent & {target: HTMLElement}) => unknown>} */
    const events = {
      onPointerDown({ target, pointerId, clientX, clientY }) {
        const scale = size[0] / (target.parentElement?.clientWidth ?? 1);
        target.setPointerCapture(pointerId);
        setGrip({ index, scale, offset: [x - clientX * scale, y - clientY * scale] });
      },
      onPointerMove: ({ clientX, clientY }) =>
        grip && put(index, (_, axis) => grip.offset[axis] + [clientX, clientY][axis] * grip.scale),
      onLostPointerCapture: () => setGrip(null),
      onKeyDown(event) {
        if (!(event.key in STEPS)) return;
        event.preventDefault();
        put(index, (along, axis) => along + STEPS[event.key][axis] * (event.shiftKey ? 20 : 2));
      },
    };
    const style = { left: `${(100 * x) / size[0]}%`, top: `${(100 * y) / size[1]}%` };
    return html`<button type="button" class="handle" aria-label=${t(`setup.${step}.handle`, { number: index + 1 })}
      style=${style} ...${events} />`;
  }

  // A finger hides the corner that it drags, so a lens shows it larger, well away from the finger.
  const lens = grip && {
    left: corners[grip.index][0] < size[0] / 2 ? "65%" : "35%",
    backgroundImage: `url("${photo}")`,
    backgroundSize: `${(size[0] * ZOOM) / grip.scale}px`,
    backgroundPosition: corners[grip.index].map((along) => `calc(4rem - ${(along * ZOOM) / grip.scale}px)`).join(" "),
  };
  const [project, cells] = [perspective(corners), step === "tray" ? 1 : 12];
  const lines = Array.from({ length: cells + 1 }, (_, line) => line / cells).map(
    (share) => `M${project(share, 0)}L${project(share, 1)}M${project(0, share)}L${project(1, share)}`,
  );
  return html`
    <div class="viewfinder quad" style=${{ "--shape": size[0] / size[1] }}>
      <img src=${photo} alt=${t("setup.empty")} draggable=${false} />
      <svg viewBox="0 0 ${size.join(" ")}" aria-hidden="true"><path d=${lines.join("")} /></svg>
      ${corners.map(handle)}${lens && html`<div class="lens" style=${lens} />`}${children}
    </div>`;
}

/** The map from the unit square to a four-sided figure, as a camera would see it. @param {number[][]} corners */
function perspective([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [bendX, bendY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1;
  const g = (bendX * (y3 - y2) - bendY * (x3 - x2)) / area;
  const h = (bendY * (x1 - x2) - bendX * (y1 - y2)) / area;
  return (/** @type {number} */ u, /** @type {number} */ v) =>
    [
      [x0, x1, x3],
      [y0, y1, y3],
    ].map(
      ([start, across, up]) =>
        (start + (across * (g + 1) - start) * u + (up * (h + 1) - start) * v) / (g * u + h * v + 1 || 1),
    );
}
