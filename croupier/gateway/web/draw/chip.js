// A chip, coloured by the largest denomination that its amount contains.

import { svg } from "../lib/dom.js";
import { unitsIn } from "../play/bets.js";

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

/** Short enough for a chip, and never rounded. */
function labelOf(amount) {
  if (amount >= 1e6 && amount % 1e4 === 0) return `${amount / 1e6}M`;
  return amount >= 1e4 && amount % 100 === 0 ? `${amount / 1e3}k` : String(amount);
}

/** An unconfirmed chip is only an outline: it differs in shape, and not in colour alone. */
export function drawChip(cents, { isConfirmed = true } = {}) {
  const [, colour] = COLOURS.find(([least]) => unitsIn(cents) >= least);
  const label = labelOf(cents / 100);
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
