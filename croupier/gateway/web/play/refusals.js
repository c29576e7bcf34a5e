// Why the table refused a slip, in the player's language.

import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { evenChanceNames } from "../lib/names.js";

const REFUSALS = {
  betting_closed: msg("Slip refused: betting had closed."),
  table_held: msg("Slip refused: the table was paused."),
  below_minimum: msg("Slip refused: each bet must be at least {min}."),
  above_maximum: msg("Slip refused: no bet may be more than {max}."),
  bad_bet: msg("Slip refused: one of its bets is not on offer now."),
  apres_alone: msg("Slip refused: it needs a bet on {chances}."),
  progression_cap: msg("Slip refused: after doubling up, even chances are capped at {cap} in all."),
  insufficient_funds: msg("Slip refused: your balance does not cover it."),
  id_reused: msg("Slip refused: it was taken for another."),
  stale_slip: msg("Your slip was changed from another window, so this one was not placed."),
  not_signed_in: msg("Slip refused: you are not signed in."),
  rate_limited: msg("Slip refused: the table was busy."),
  player_blocked: msg("Slip refused: your account may not bet at this table."),
  limit_reached: msg("Slip refused: it would pass a limit on your casino account."),
  wallet_unavailable: msg(
    "Slip refused: your casino did not confirm the stake. Anything taken for it comes back.",
  ),
};

const WORTH_ANOTHER_TRY = ["table_held", "id_reused", "rate_limited"];

/** A refusal with the terms that it was judged by, which may have changed by the time it is read. */
export function refusalFacts({ code, message }, coup, { terms, player }) {
  return { kind: "refused", coup, code, message, ...terms.limits, cap: player?.cap };
}

/** `isOpen` says that betting on the slip's coup goes on, so that advice is still of use. */
export function refusalWords({ code, message, min, max, cap }, { isOpen, isPaused }) {
  if (code === "table_held" && isOpen && isPaused) {
    return t("Slip refused: the table is paused. Confirm again when play resumes.");
  }
  if (code === "progression_cap" && !cap) return t("Slip refused: it passed the cap on doubling up.");
  if (!REFUSALS[code]) return message;
  const words = t(REFUSALS[code], {
    min: money(min),
    max: money(max),
    cap: money(cap ?? 0),
    chances: evenChanceNames("disjunction"),
  });
  return isOpen && WORTH_ANOTHER_TRY.includes(code) ? `${words} ${t("Please confirm again.")}` : words;
}
