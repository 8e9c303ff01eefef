// Charts. Each carries its numbers as text too.

import { html, svg } from "../dom.js";

/** `rows` are [label, value, class]. */
export function bars(rows, most = Math.max(1, ...rows.map(([, value]) => value))) {
  return html(
    "div",
    { class: "bars" },
    rows.map(([label, value, name = ""]) => [
      html("bdi", {}, label),
      html(
        "div",
        {},
        html("div", { class: `bar ${name}`, style: { width: `${Math.min(100, (100 * value) / most)}%` } }),
      ),
      html("b", {}, value),
    ]),
  );
}

export const figures = (pairs) =>
  html(
    "dl",
    { class: "figures" },
    pairs.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))),
  );

/** A stepped line for each side's series, with a cursor that `point` moves. */
export function lines(series, label) {
  const length = Math.max(1, series.south.length - 1);
  const most = Math.max(1, ...series.south, ...series.north);
  const course = (values) => values.map((value, x) => (x ? `H${x}V${most - value}` : `M0 ${most - value}`)).join("");
  const cursor = svg("path", { class: "now" });
  const element = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 -0.5 ${length} ${most + 1}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
    },
    Object.entries(series).map(([side, values]) => svg("path", { class: side, d: course(values) })),
    cursor,
  );
  return { element, point: (x) => cursor.setAttribute("d", `M${x} -1V${most + 1}`) };
}
