// The rules and the pay table, written out from the terms that the table is running with.

import { drawPastRows } from "../draw/results.js";
import { h } from "../lib/dom.js";
import { betName, listOf, money, number, percent } from "../lib/format.js";
import { t } from "../lib/language.js";
import { drawTable, loaded } from "./parts.js";

const EXAMPLE = {
  black: ["9H", "KS", "4D", "QC"],
  red: ["7C", "JD", "9S", "TH"],
  black_total: 33,
  red_total: 36,
  winner: "black",
};

function factsOf(terms, info) {
  const seconds = (ms) => number(ms / 1000);
  return {
    decks: terms.decks,
    cut: terms.cut,
    min: money(terms.limits.min),
    max: money(terms.limits.max),
    unit: money(terms.unit),
    premium: percent(terms.premium_percent / 100, 0),
    totals: listOf(terms.exact_totals.map(String)),
    betting: seconds(terms.betting_ms),
    pause: seconds(terms.pause_ms),
    draw: seconds(terms.draw_ms),
    delay: seconds(info.video_delay_ms),
  };
}

function payRow({ bet, total, pays, return_to_player }) {
  return [betName({ on: bet, total }), t("pays", { pays }), percent(return_to_player, 2)];
}

function drawTerms(terms, info) {
  const facts = factsOf(terms, info);
  const say = (...keys) => keys.filter(Boolean).map((key) => h("p", {}, t(`help.${key}`, facts)));
  const section = (key, ...parts) => h("section", {}, h("h3", {}, t(`help.${key}.title`)), parts);
  const define = (key, name = t(`bet.${key}`)) => [
    h("dt", {}, name),
    h("dd", {}, t(`help.${key}`, facts)),
  ];
  const cover = (key) => define(key, t(`help.${key}.name`));
  const isTimed = terms.mode === "timed";
  const pace = isTimed ? "timed" : terms.betting_ms ? "countdown" : "no_countdown";
  return h(
    "div.prose",
    {},
    section("coup", say("rows"), drawPastRows(EXAMPLE), say("example")),
    section("betting", say("confirm", "limits", pace, "keys")),
    section(
      "bets",
      h(
        "dl",
        {},
        ["red", "black", "couleur", "inverse", "apres"].map((key) => define(key)),
        terms.exact_totals.length > 0 && define("exact", t("exact")),
      ),
      say("sides"),
    ),
    section("ties", say("push", "refait"), h("dl", {}, ["half", "insured", "prison"].map(cover))),
    section(
      "pay",
      drawTable(["bet", "pay.pays", "pay.return"], terms.pay_table.map(payRow)),
      say("return"),
    ),
    section("doubling", say("doubling")),
    section("shoe", say(terms.continuous ? "continuous" : "cut", isTimed && "virtual")),
    section(
      "faults",
      say(!isTimed && "errors", info.video_url && "video", info.video_delay_ms && "delay"),
      say("void", "dropped", "query"),
    ),
  );
}

export function helpPage({ feed }) {
  const draw = (answer) => drawTerms(answer, feed.shown.info);
  const terms = loaded(() => feed.requests.query({ ask: "help" }), draw);
  return { content: [h("h2", {}, t("help.title")), terms.element], refresh: terms.refresh };
}
