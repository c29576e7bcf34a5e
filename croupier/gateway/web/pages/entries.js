// The entries of the betting list. Each has one figure in bold, and those add up to the balance.

import { drawPastRows, resultWords } from "../draw/results.js";
import { h } from "../lib/dom.js";
import { money, signOf, signedMoney } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { betName } from "../lib/names.js";
import { premiumOf } from "../play/bets.js";
import { drawQueries, drawQueryButton } from "./dispute.js";
import { coupHeading, entryHeading } from "./parts.js";

const FATES = {
  won: msg("Won"),
  lost: msg("Lost"),
  push: msg("Tie: returned"),
  halved: msg("31–31: half returned"),
  insured: msg("31–31: saved by insurance"),
  prison: msg("31–31: to prison"),
  void: msg("Void: returned"),
};
const RELEASES = {
  waiting: msg("31–31: waiting in prison"),
  freed: msg("31–31: to prison, freed by coup {coup}"),
  forfeited: msg("31–31: to prison, lost in coup {coup}"),
  surrendered: msg("31–31: to prison, surrendered for half"),
  cleared: msg("31–31: to prison, settled after the table was restored"),
};
const DECISIONS = {
  freed: msg("In prison since coup {coup}: freed"),
  forfeited: msg("In prison since coup {coup}: lost"),
};
const MOVEMENTS = {
  transfer: msg("Money in"),
  withdrawal: msg("Money out"),
  cash_out: msg("Cash-out"),
  adjustment: msg("Adjustment"),
  correction: msg("Coup {coup} settled again"),
  surrendered: msg("Stake in prison surrendered"),
  write_off: msg("Written off"),
};

const stakeOn = (bet) => t("{stake} on {side}", { stake: money(bet.stake), side: betName(bet) });

const insurance = (premium) => premium > 0 && t("insurance {premium}", { premium: money(premium) });

function betLine(bet) {
  const { release, premium } = bet;
  const fate = release ? t(RELEASES[release.fate], release) : t(FATES[bet.fate]);
  const cents = bet.returned - bet.stake - premium;
  return { what: stakeOn(bet), notes: [fate, insurance(premium)], cents, link: release?.coup };
}

const prisonerLine = (prisoner) => ({
  what: stakeOn(prisoner),
  notes: [t(DECISIONS[prisoner.fate], prisoner)],
  cents: prisoner.returned,
  link: prisoner.coup,
});

const drawLink = (coup, { showCoup }) =>
  h("button.link", { onclick: () => showCoup(coup) }, t("See coup {coup}", { coup }));

function drawLine({ what, notes = [], cents, link }, list) {
  const words = h(
    "div",
    {},
    what,
    h("small", {}, notes.filter(Boolean).join(" · ")),
    link ? drawLink(link, list) : null,
  );
  return h("li", {}, words, h("span.amount", {}, signedMoney(cents)));
}

/** The table has no record of what a casino's player had. */
function drawChange({ change, balance_before, balance_after, corrected }) {
  const balances =
    balance_after === null
      ? t("Change to your balance")
      : t("Balance: {before} before, {after} after", {
          before: money(balance_before),
          after: money(balance_after),
        });
  const figure = h("b.signed", { "data-sign": signOf(change) }, signedMoney(change));
  const later =
    Boolean(corrected) &&
    t("As first settled. The {cents} since then is listed separately.", {
      cents: signedMoney(corrected),
    });
  return h("li.sum", {}, h("div", {}, balances, later && h("small", {}, later)), figure);
}

const drawMoney = (entry, lines, list) =>
  h(
    "ul.entry-bets",
    {},
    lines.map((line) => drawLine(line, list)),
    drawChange(entry),
  );

function drawInPlay(entry, list) {
  const lines = entry.bets.map((bet) => ({
    what: stakeOn(bet),
    notes: [insurance(premiumOf(bet))],
    cents: -bet.stake - premiumOf(bet),
  }));
  const tag = h("p.tags", {}, h("span.tag", { "data-kind": "tie" }, t("In play")));
  return h(
    "li.entry.no-cards",
    { "data-coup": entry.coup, "data-entry": "in_play" },
    entryHeading(t("Coup {coup}", entry), entry.at, tag),
    h("div", {}, drawMoney(entry, lines, list), drawQueries(entry.queries)),
  );
}

function drawPlayed(entry, list) {
  const { coup, bets, prisoners, first_result, queries } = entry;
  const lines = [...prisoners.map(prisonerLine), ...bets.map(betLine)];
  const notes = [
    first_result && t("First given as: {result}.", { result: resultWords(first_result) }),
    !bets.length && t("You did not bet on this coup."),
  ];
  return h(
    "li.entry",
    { "data-coup": coup.coup },
    coupHeading(coup),
    h("div", {}, drawPastRows(coup), h("small.entry-note", {}, notes.filter(Boolean).join(" "))),
    h(
      "div",
      {},
      drawMoney(entry, lines, list),
      drawQueries(queries),
      drawQueryButton(coup.coup, queries, list),
    ),
  );
}

function drawMoved(entry, list) {
  const { kind, at, cents, surrendered, id, coup } = entry;
  const name = kind === "transfer" && cents < 0 ? "withdrawal" : kind;
  const title = surrendered && !cents ? MOVEMENTS.surrendered : MOVEMENTS[name];
  const isTwofold = Boolean(cents && surrendered);
  const lines = [
    { what: t(MOVEMENTS.surrendered), cents: surrendered },
    { what: t(MOVEMENTS.withdrawal), cents },
  ];
  return h(
    "li.entry.no-cards.moved",
    { "data-key": [kind, id, coup, at].join(" "), "data-entry": kind },
    entryHeading(t(title, { coup }), at),
    h("div", {}, drawMoney(entry, isTwofold ? lines : [], list), coup ? drawLink(coup, list) : null),
  );
}

const DRAW = { in_play: drawInPlay, coup: drawPlayed, money: drawMoved };

/** `list` is `{requests, refresh, showCoup}`. */
export const drawEntry = (entry, list) => DRAW[entry.entry](entry, list);
