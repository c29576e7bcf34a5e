// A chip, coloured by the largest denomination that its amount contains.

import { svg } from "../lib/dom.js";

const COLOURS = [
  [2000, "#8a5a14"],
  [1000, "#9a7400"],
  [500, "#63389c"],
  [200, "#a8346f"],
  [100, "#1c1c20"],
  [50, "#b8500f"],
  [20, "#16777a"],
  [10, "#1f56a8"],
  [5, "#b3202c"],
  [2, "#6b4a86"],
  [0, "#66707a"],
];

const FONT_SIZES = [0, 42, 38, 30, 23];

const ring = (r, attributes) => svg("circle", { cx: 50, cy: 50, r, ...attributes });

/** An unconfirmed chip is only an outline: it differs in shape, and not in colour alone. */
export function drawChip(cents, { isConfirmed = true } = {}) {
  const units = cents / 100;
  const [, colour] = COLOURS.find(([least]) => units >= least);
  const label = String(units);
  const body = isConfirmed
    ? [
        ring(49, { fill: colour }),
        ring(43, { class: "edge", pathLength: 24 }),
        ring(32, { class: "inlay" }),
      ]
    : [ring(46, { class: "outline", pathLength: 24 })];
  return svg(
    "svg",
    {
      viewBox: "0 0 100 100",
      class: `chip ${isConfirmed ? "solid" : "hollow"}`,
      "aria-hidden": "true",
    },
    body,
    svg("text", { x: 50, y: 50, dy: "0.35em", "font-size": FONT_SIZES[label.length] ?? 18 }, label),
  );
}
