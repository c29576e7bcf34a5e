// In the lobby: the money that waits for a player at one table.

import { h } from "../lib/dom.js";
import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { costOf, stakeOf, usePayTable } from "../play/bets.js";

const NAMES = { balance: msg("Your balance"), slip: msg("At stake"), prison: msg("In prison") };

/** From a table's `state`: `{currency, amounts}`. A casino's player's balance is at no table. */
export function holdingsIn({ info, player: { casino, currency, balance, slip, prison } }) {
  usePayTable(info.pay_table);
  const amounts = [
    !casino && ["balance", balance],
    slip?.bets.length && ["slip", costOf(slip.bets)],
    prison.length && ["prison", stakeOf(prison)],
  ];
  return { currency, amounts: amounts.filter(Boolean) };
}

export function drawHoldings({ currency, amounts }) {
  const figure = ([kind, cents]) =>
    h(
      "div",
      { class: cents !== 0 && "is-waiting" },
      h("dt", {}, t(NAMES[kind])),
      h("dd", { "data-holding": kind }, money(cents, { currency, exact: kind === "balance" })),
    );
  return amounts.length > 0 && h("dl.holdings", {}, amounts.map(figure));
}
