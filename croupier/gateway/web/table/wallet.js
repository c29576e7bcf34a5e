// What is always in view: the player's money, and the limits.

import { byId, setText } from "../lib/dom.js";
import { limitsOf, money, payable } from "../lib/format.js";
import { t } from "../lib/language.js";
import { costOf, stakeOf } from "../play/bets.js";

function balanceOf({ balance, casino }) {
  if (balance === null) return t("Not known");
  return money(casino ? payable(balance) : balance, { exact: true });
}

export function drawWallet({ account: { player, terms }, slip }) {
  const figures = {
    balance: player && balanceOf(player),
    "at-stake": player && money(costOf(slip.confirmed)),
    "in-prison": player && money(stakeOf(player.prison)),
    limits: terms && limitsOf(terms.limits),
  };
  for (const [id, text] of Object.entries(figures)) setText(byId(id), text ?? "–");
  byId("in-prison").classList.toggle("is-held", Boolean(player?.prison.length));
}
