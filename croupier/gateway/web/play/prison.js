// What a coup did to the player's stakes in prison, said only for as long as it is so.

import { lastCoup } from "../feed/view.js";
import { listOf, money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { betName } from "../lib/names.js";
import { wins } from "./bets.js";

const JAILED = msg(
  "To prison: {stakes}. It shows as a loss now, and comes back if its side wins the next decided coup.",
);
const FREED = msg("Freed from prison: {stakes}. It is back in your balance, and counts in your net.");
const LOST = msg("Lost in prison: {stakes}. It had already left your balance.");

const stakes = (prisoners) =>
  listOf(
    prisoners.map((bet) => t("{stake} on {side}", { stake: money(bet.stake), side: betName(bet) })),
  );

const pastCoup = (view, coup) => view.recent.find((past) => past.coup === coup);

/** Changes with any correction of a coup from `first` on. */
const corrections = (view, first) =>
  view.recent
    .filter(({ coup, revision }) => coup >= first && revision > 1)
    .map(({ coup, revision }) => `${coup}.${revision}`)
    .join();

/**
 * The words of a notice, for a coup just settled with `before` in prison. They are empty once the
 * coup's cards have left the table, or a correction has put them in doubt.
 */
export function prisonWords(feed, account, coup, before) {
  const past = pastCoup(feed.shown, coup);
  const decided = past?.colour ? before : [];
  const first = Math.min(coup, ...decided.map((prisoner) => prisoner.coup));
  const known = corrections(feed.shown, first);
  return () => {
    const isCurrent = lastCoup(feed.shown)?.coup === coup && corrections(feed.shown, first) === known;
    if (!isCurrent || !account.player) return "";
    return [
      [JAILED, account.player.prison.filter((prisoner) => prisoner.coup === coup)],
      [FREED, decided.filter((prisoner) => wins(prisoner, past))],
      [LOST, decided.filter((prisoner) => !wins(prisoner, past))],
    ]
      .filter(([, prisoners]) => prisoners.length)
      .map(([text, prisoners]) => t(text, { stakes: stakes(prisoners) }))
      .join(" ");
  };
}
