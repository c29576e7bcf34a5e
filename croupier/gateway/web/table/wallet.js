// What is always in view: the player's money, and the limits.

import { byId, setText } from "../lib/dom.js";
import { limitsOf, money, payable } from "../lib/format.js";
import { t } from "../lib/language.js";
import { costOf, stakeOf } from "../play/bets.js";

/** The width of a label's letter, beside a figure's. */
const LABEL_SCALE = 0.8;

function balanceOf({ balance, casino }) {
  if (balance === null) return t("Not known");
  return money(casino ? payable(balance) : balance, { exact: true });
}

/** Long figures are set smaller, since a second line would move the layout. */
function fitOnOneLine(list) {
  const lengths = [...list.children].map(({ children: [label, figure] }) =>
    Math.max(label.textContent.length * LABEL_SCALE, figure.textContent.length),
  );
  const length = lengths.reduce((sum, each) => sum + each);
  list.style.setProperty("--length", length);
}

export function drawWallet({ account: { player, terms }, slip }) {
  const figures = {
    balance: player && balanceOf(player),
    "at-stake": player && money(costOf(slip.confirmed)),
    "in-prison": player && money(stakeOf(player.prison)),
    limits: terms && limitsOf(terms.limits),
  };
  for (const [id, text] of Object.entries(figures)) setText(byId(id), text ?? "–");
  const label = player && !player.casino ? t("Table balance") : t("Balance");
  setText(byId("balance").previousElementSibling, label);
  fitOnOneLine(byId("balance").closest("dl"));
  byId("in-prison").classList.toggle("is-held", Boolean(player?.prison.length));
}
