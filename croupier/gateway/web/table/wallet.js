// What is always in view: who is playing, their money, and the table's limits.

import { byId, setText } from "../lib/dom.js";
import { limitsOf, money } from "../lib/format.js";
import { modeName } from "../lib/names.js";
import { costOf, stakeOf } from "../play/bets.js";

export function drawWallet({ feed: { live }, account: { player }, slip }) {
  const figures = {
    balance: player && money(player.balance, { exact: true }),
    "at-stake": player && money(costOf(slip.confirmed)),
    "in-prison": player && money(stakeOf(player.prison)),
    limits: live && limitsOf(live.limits),
  };
  for (const [id, text] of Object.entries(figures)) setText(byId(id), text ?? "–");
  byId("in-prison").classList.toggle("is-held", Boolean(player?.prison.length));
  setText(byId("player"), player?.name ?? "");
  setText(byId("table-name"), live ? `${live.table} · ${modeName(live.info.mode)}` : "");
}
