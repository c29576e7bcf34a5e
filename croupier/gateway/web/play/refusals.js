// Why the table refused a slip, in the player's language.

import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { evenChanceNames } from "../lib/names.js";

const REFUSALS = {
  table_held: msg("Slip refused: the table is paused. Confirm again when play resumes."),
  below_minimum: msg("Slip refused: each bet must be at least {min}."),
  above_maximum: msg("Slip refused: no bet may be more than {max}."),
  bad_bet: msg("Slip refused: one of its bets is not on offer now."),
  apres_alone: msg("Slip refused: it needs a bet on {chances}."),
  progression_cap: msg("Slip refused: after doubling up, even chances are capped at {cap} in all."),
  insufficient_funds: msg("Slip refused: your balance does not cover it."),
  id_reused: msg("Slip refused: it was taken for another. Please confirm again."),
  stale_slip: msg("Your slip was changed from another window, so this one was not placed."),
  not_signed_in: msg("Slip refused: you are not signed in."),
  rate_limited: msg("Slip refused: the table is busy. Please confirm again."),
  player_blocked: msg("Slip refused: your account may not bet at this table."),
  limit_reached: msg("Slip refused: it would pass a limit on your casino account."),
  wallet_unavailable: msg(
    "Slip refused: your casino did not confirm the stake. Anything taken for it comes back.",
  ),
};

export function refusalWords({ code, message }, { terms: { limits }, player }) {
  if (!REFUSALS[code]) return message;
  return t(REFUSALS[code], {
    min: money(limits.min),
    max: money(limits.max),
    cap: money(player?.cap ?? 0),
    chances: evenChanceNames("disjunction"),
  });
}
