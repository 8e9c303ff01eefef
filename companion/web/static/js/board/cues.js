// What the LEDs show, drawn. Each cue has a shape as well as a colour.

import { svg } from "../dom.js";
import { at, centre, drawn } from "./places.js";

const frame = (size, name) => svg("rect", { class: name, x: -size / 2, y: -size / 2, width: size, height: size, rx: 0.1 });
const outlined = (draw) => [draw("halo"), draw("ink")];
const stroke = (d) => () => outlined((name) => svg("path", { class: name, d }));
const framed = () => outlined((name) => frame(0.96, name));

const SIGHTS = "M.4 0A.4 .4 0 1 0-.4 0A.4 .4 0 1 0 .4 0M0-.54v.26M0 .54v-.26M-.54 0h.26M.54 0h-.26";

// Lowest first.
const SHAPES = {
  place: () => svg("circle", { r: 0.1 }),
  danger: () => svg("path", { d: "M-.48-.48h.4l-.4.4z" }),
  last: () => frame(0.98, "ink"),
  blast: () => frame(0.94),
  move: () => svg("circle", { r: 0.23 }),
  remains: framed,
  unsure: framed,
  hit: stroke(SIGHTS),
  ask: framed,
  foul: () => [framed(), stroke("M.3-.56l.26.26M.56-.56l-.26.26")()],
  chosen: framed,
};

/** `cues` lists places by kind of cue; its `shots` are [shooter, target] pairs. */
export function drawCues({ cues = {}, pads }) {
  const marks = Object.entries(SHAPES).map(([kind, shape]) =>
    (cues[kind] ?? []).map((name) =>
      svg("g", { class: `cue ${kind}`, transform: at(centre(name, pads)), "data-place": name }, shape()),
    ),
  );
  return [(cues.shots ?? []).map(lineOfFire), marks];
}

function lineOfFire([shooter, target]) {
  const [[x1, y1], [x2, y2]] = [shooter, target].map((square) => drawn(centre(square)));
  const [dx, dy] = [Math.sign(x2 - x1) * 0.5, Math.sign(y2 - y1) * 0.5];
  return svg("g", { class: "cue fire" }, stroke(`M${x1 + dx} ${y1 + dy}L${x2 - dx} ${y2 - dy}`)());
}
