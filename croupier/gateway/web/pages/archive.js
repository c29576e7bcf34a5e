// The archive: statistics, records, and every past coup.

import { drawPastRows } from "../draw/results.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { t } from "../lib/language.js";
import { duelChart, tiesChart, totalsChart } from "./charts.js";
import { coupHeading, loaded, numberForm, paged } from "./parts.js";

const SPANS = ["last_100", "day", "all"];
const RUNS = ["red", "black", "couleur", "inverse", "apres", "apres_wait"];

function drawTally(tally) {
  const ties = tally.coups - tally.red - tally.black;
  const counts = { coups: number(tally.coups), ties: number(ties), void: number(tally.void) };
  return [
    h("p.quiet", { id: "tally" }, t("stats.counts", counts)),
    h(
      "div.charts",
      {},
      duelChart("chart.rows", tally, "red", "black"),
      duelChart("chart.colours", tally, "couleur", "inverse"),
      tiesChart(tally),
      totalsChart(tally),
    ),
  ];
}

function drawRecords(book) {
  const record = (key, length, where) =>
    h(
      "div",
      { "data-record": key },
      h("dt", {}, t(`record.${key}`)),
      h("dd", {}, h("b", {}, number(length)), h("small", {}, where)),
    );
  const where = ({ length, first, last }) => {
    if (!length) return "";
    return first === last ? t("coup", { coup: first }) : t("record.coups", { first, last });
  };
  const runs = RUNS.map((key) => record(key, book[key].length, where(book[key])));
  return h("dl.records", {}, runs, record("since_apres", book.since_apres, ""));
}

const drawCoup = (past) =>
  h("li.entry.past", { "data-coup": past.coup }, coupHeading(past), drawPastRows(past));

export function archivePage({ feed }) {
  let span = SPANS[0];
  const statistics = loaded(() => feed.requests.query({ ask: "statistics", span }), drawTally);
  const records = loaded(() => feed.requests.query({ ask: "records" }), drawRecords);
  const from = numberForm("coup-number", "coups", () => coups.restart());
  const question = () => ({ ask: "coups", last: from.value() });
  const coups = paged(feed, question, "coups", drawCoup, "recent.none");
  const choose = ({ target }) => {
    span = target.value;
    statistics.refresh();
  };
  const choice = (value) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "span", value, checked: value === span, onchange: choose }),
      h("span", {}, t(`span.${value}`)),
    );
  const spans = h(
    "div.segments",
    { role: "radiogroup", "aria-label": t("span") },
    SPANS.map(choice),
  );
  return {
    content: [
      h("div.page-head", {}, h("h2", {}, t("stats.title")), spans),
      statistics.element,
      h("p.quiet", {}, t("stats.no_guide")),
      h("h2", {}, t("records.title")),
      records.element,
      h("div.page-head", {}, h("h2", {}, t("coups.title")), from.element),
      coups.element,
    ],
    refresh: () => [statistics, records, coups].forEach((part) => part.refresh()),
  };
}
