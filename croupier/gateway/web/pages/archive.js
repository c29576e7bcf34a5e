// The archive: statistics, records, and every past coup.

import { drawPastRows } from "../draw/results.js";
import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { duelChart, tiesChart, totalsChart } from "./charts.js";
import { coupHeading, loaded, numberForm, paged } from "./parts.js";

const SPANS = { last_100: msg("Last 100"), day: msg("Today"), all: msg("All time") };
const RUNS = {
  red: msg("Longest run of Rouge"),
  black: msg("Longest run of Noir"),
  couleur: msg("Longest run of Couleur"),
  inverse: msg("Longest run of Inverse"),
  apres: msg("Most après in a row"),
  apres_wait: msg("Longest wait for an après"),
};

function drawTally(tally) {
  const ties = tally.coups - tally.red - tally.black;
  const counts = { coups: number(tally.coups), ties: number(ties), void: number(tally.void) };
  return [
    h(
      "p.quiet",
      { id: "tally" },
      t("Coups: {coups}, of which ties: {ties}. Void, and not counted: {void}.", counts),
    ),
    h(
      "div.charts",
      {},
      duelChart(t("Rouge against Noir"), tally, "red", "black"),
      duelChart(t("Couleur against Inverse"), tally, "couleur", "inverse"),
      tiesChart(tally),
      totalsChart(tally),
    ),
  ];
}

function drawRecords(book) {
  const record = (key, name, length, where) =>
    h(
      "div",
      { "data-record": key },
      h("dt", {}, name),
      h("dd", {}, h("b", {}, number(length)), h("small", {}, where)),
    );
  const where = ({ length, first, last }) => {
    if (!length) return "";
    return first === last
      ? t("Coup {coup}", { coup: first })
      : t("Coups {first}–{last}", { first, last });
  };
  const runs = Object.keys(RUNS).map((key) =>
    record(key, t(RUNS[key]), book[key].length, where(book[key])),
  );
  return h(
    "dl.records",
    {},
    runs,
    record("since_apres", t("Coups since the last après"), book.since_apres, ""),
  );
}

const drawCoup = (past) =>
  h("li.entry.past", { "data-coup": past.coup }, coupHeading(past), drawPastRows(past));

export function archivePage({ feed }) {
  let span = "last_100";
  const statistics = loaded(() => feed.requests.query({ ask: "statistics", span }), drawTally);
  const records = loaded(() => feed.requests.query({ ask: "records" }), drawRecords);
  const words = { label: t("From coup"), placeholder: t("the last"), go: t("Show") };
  const from = numberForm("coup-number", words, () => coups.restart().then(() => coups.reveal()));
  const coups = paged(feed, {
    question: () => ({ ask: "coups", last: from.value() }),
    itemsOf: (page) => page.coups,
    drawItem: drawCoup,
    ifEmpty: () => t("No coup has been dealt yet."),
  });
  const choose = ({ target }) => {
    span = target.value;
    statistics.refresh();
  };
  const choice = (value) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "span", value, checked: value === span, onchange: choose }),
      h("span", {}, t(SPANS[value])),
    );
  const spans = h(
    "div.segments",
    { role: "radiogroup", "aria-label": t("Period") },
    Object.keys(SPANS).map(choice),
  );
  return {
    content: [
      h("div.page-head", {}, h("h2", {}, t("Statistics")), spans),
      statistics.element,
      h("p.quiet", {}, t("Past coups do not tell you which side will win the next.")),
      h("h2", {}, t("Records")),
      records.element,
      h("div.page-head", {}, h("h2", {}, t("Past coups")), from.element),
      coups.element,
    ],
    refresh: () => [statistics, records, coups].forEach((part) => part.refresh()),
  };
}
