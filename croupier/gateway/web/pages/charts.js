// The statistics' charts. Each is text with bars behind it, so a screen reader gets every figure.

import { h } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { t } from "../lib/language.js";
import { chanceName } from "../lib/names.js";
import { TOTALS } from "../play/cards.js";

// Counts from here up are wider than a phone's columns.
const CROWDED = 1000;

const figure = (title, ...parts) => h("figure.chart", {}, h("figcaption", {}, title), parts);

const largest = (...counts) => Math.max(1, ...counts.flatMap((count) => Object.values(count)));

export function duelChart(title, tally, ...chances) {
  const decided = tally[chances[0]] + tally[chances[1]];
  const share = (chance) => (decided ? tally[chance] / decided : 0);
  const label = (chance) =>
    h(
      "p",
      { "data-chance": chance },
      `${chanceName(chance)} `,
      h("b", {}, number(tally[chance])),
      h("span.quiet", {}, ` ${percent(share(chance))}`),
    );
  const bar = (chance) => h("span", { "data-kind": chance, "--share": share(chance) });
  return figure(
    title,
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
  return figure(t("Ties, by total"), h("ol.columns", look, TOTALS.map(column)));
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
  const head = [chanceName("black"), t("Total"), chanceName("red")].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return figure(
    t("Row totals"),
    h("table.wings", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, TOTALS.map(row))),
  );
}
