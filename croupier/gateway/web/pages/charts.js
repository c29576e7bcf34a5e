// The statistics' charts. Each is text with bars behind it, so a screen reader gets every figure.

import { h } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { t } from "../lib/language.js";
import { TOTALS } from "../play/cards.js";

// Counts from here up are wider than a phone's columns.
const CROWDED = 1000;

const figure = (key, ...parts) => h("figure.chart", {}, h("figcaption", {}, t(key)), parts);

const largest = (...counts) => Math.max(1, ...counts.flatMap((count) => Object.values(count)));

export function duelChart(key, tally, ...chances) {
  const decided = tally[chances[0]] + tally[chances[1]];
  const share = (chance) => (decided ? tally[chance] / decided : 0);
  const label = (chance) =>
    h(
      "p",
      { "data-chance": chance },
      `${t(`bet.${chance}`)} `,
      h("b", {}, number(tally[chance])),
      h("span.quiet", {}, ` ${percent(share(chance))}`),
    );
  const bar = (chance) => h("span", { "data-kind": chance, "--share": share(chance) });
  return figure(
    key,
    h("div.duel-labels", {}, chances.map(label)),
    h("div.duel", {}, chances.map(bar)),
  );
}

export function tiesChart({ ties }) {
  const column = (total) => {
    const count = ties[total] ?? 0;
    return h(
      "li",
      { "--share": count / largest(ties) },
      h("span.column-name", {}, `${total}`, h("span.unseen", {}, ": ")),
      h("span.column", { "data-kind": "tie" }),
      h("b", {}, number(count)),
    );
  };
  const look = { class: largest(ties) >= CROWDED && "is-crowded" };
  return figure("chart.ties", h("ol.columns", look, TOTALS.map(column)));
}

export function totalsChart({ black_totals, red_totals }) {
  const most = largest(black_totals, red_totals);
  const wing = (side, count = 0) =>
    h(
      "td",
      {},
      h(
        "div.wing",
        { "data-side": side },
        h("span", { "data-kind": side, "--share": count / most }),
        number(count),
      ),
    );
  const row = (total) =>
    h(
      "tr",
      {},
      wing("black", black_totals[total]),
      h("th", { scope: "row" }, total),
      wing("red", red_totals[total]),
    );
  const head = ["bet.black", "total", "bet.red"].map((key) => h("th", { scope: "col" }, t(key)));
  return figure(
    "chart.totals",
    h("table.wings", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, TOTALS.map(row))),
  );
}
