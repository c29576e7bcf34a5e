// What is the case now, and what to do next. Both follow from the state, so neither outlasts it.

import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { evenChanceNames } from "../lib/names.js";
import { session } from "../lib/sign-in.js";
import { costOf, isEven } from "./bets.js";
import { capWords } from "./cap.js";

const NOW = {
  choose: msg("Choose a chip and place it on the layout."),
  unconfirmed: msg("Dashed chips do not play until you confirm."),
  needs_even: msg("Add a bet on {chances}: no other may be backed alone."),
  withdraw: msg("Your slip still stands until you confirm its withdrawal."),
  sending: msg("Sending your slip to the table…"),
  confirmed: msg("Your slip of {cost} is confirmed, and plays."),
  pending: msg("Your slip may or may not have reached the table. We are finding out."),
  awaited: msg("Your stake is not confirmed yet. We will tell you whether your slip plays."),
  lost: msg("Connection lost. Reconnecting… A confirmed slip still plays."),
  unreachable: msg("The table cannot be reached. Trying again…"),
  cut_off: msg("We are cut off from the table for now. A confirmed slip still plays."),
  stopped: msg("The table has stopped for a technical fault. Your money is as shown."),
  paused: msg("The table is paused for a check. No bets are taken, and confirmed slips stand."),
  no_picture: msg("The table’s camera is down. The next coup opens when its picture is back."),
  closed: msg("The table is closed. Stakes in prison wait until it opens."),
  surrendered: msg("The table is closed. Any stake in prison is surrendered for half."),
  manual: msg("Manual mode: the croupier is keying in each card by hand."),
  apres_off: msg("Après and exact bets are off for the rest of this shoe."),
  watching: msg("You are watching. Sign in to play."),
  token_expired: msg("Your sign-in has expired. A confirmed slip still plays."),
  session_ending: msg("Your session has reached its time limit. Sign in again, or a lost connection will sign you out."),
  session_over: msg("Your session has reached its time limit. A confirmed slip still plays."),
  currency_unlisted: msg("This table does not take your currency."),
  stopping: msg("Your casino has asked for play to stop after this coup."),
  play_stopped: msg("Your casino has stopped play for now."),
  debt: msg("After a correction you owe {debt}. You cannot bet until that is settled."),
  unknown: msg("Your casino has not told us your balance. You can still bet."),
  token_invalid: msg("Your sign-in is not valid for this table."),
  blocked: msg("Your account may not bet at this table."),
  negative: msg("After a correction your balance is below zero, so you cannot bet."),
  empty: msg("Your balance is below the table’s minimum."),
  empty_here: msg("Your balance at this table is below its minimum."),
  empty_of_several: msg(
    "Your balance at this table is below its minimum. Money at other tables stays there.",
  ),
};

const note = (topic, tone, link = null, values = {}) => ({
  topic,
  tone,
  link,
  words: () => t(NOW[topic], values),
});

function aboutTheLink({ feed }) {
  if (feed.link === "lost") return note(feed.live ? "lost" : "unreachable", "warning");
  if (feed.live?.cut_off) return note("cut_off", "warning");
  return feed.live?.stopped ? note("stopped", "warning") : null;
}

function aboutTheSession({ feed, renewal, rounds }) {
  const fault = feed.signInFault;
  if (fault === "currency_unlisted") return note(fault, "warning");
  if (fault) return note(renewal.hasRunOut ? "session_over" : fault, "warning", "login");
  if (rounds.status === "stopped") return note("play_stopped", "warning", "home");
  if (rounds.status === "stopping") return note("stopping", "info");
  return renewal.hasRunOut ? note("session_ending", "warning", "login") : null;
}

function aboutThePlayer({ feed, account, slip, hasOtherTables }) {
  const { player } = account;
  if (!player) return feed.isReady && !feed.signInFault ? note("watching", "info", "login") : null;
  if (player.debt) return note("debt", "warning", "cashier", { debt: money(player.debt) });
  if (player.blocked) return note("blocked", "warning");
  if (player.balance < 0 && !player.casino) return note("negative", "warning", "cashier");
  if (!account.covers(player.limits.min - costOf(slip.confirmed)) && !slip.sent) {
    const transferred = hasOtherTables ? "empty_of_several" : "empty_here";
    return note(player.casino ? "empty" : transferred, "warning", "cashier");
  }
  return player.cap && slip.canEdit && { topic: "cap", tone: "info", words: () => capWords(player) };
}

export function conditions(game) {
  const { feed, slip } = game;
  const [pending, closed] = session().isAtCasino ? ["awaited", "surrendered"] : ["pending", "closed"];
  return [
    aboutTheLink(game),
    slip.sent && (slip.sent.isPending || !feed.isReady) && note(pending, "warning"),
    feed.live?.paused && note(feed.live.pause_cause ?? "paused", "warning"),
    feed.shown?.phase === "closed" && note(closed, "info"),
    feed.live?.manual && note("manual", "info"),
    feed.live?.apres_off && slip.canEdit && note("apres_off", "info"),
    feed.shown && aboutTheSession(game),
    feed.shown && aboutThePlayer(game),
  ].filter(Boolean);
}

export function hint({ feed, slip, account }) {
  const cost = costOf(slip.confirmed);
  if (slip.sent) return slip.sent.isPending || !feed.isReady ? null : note("sending", "hint");
  if (!slip.draft && cost) return note("confirmed", "good", null, { cost: money(cost) });
  if (!slip.canEdit) return null;
  if (!slip.draft) return note(account.player.balance === null ? "unknown" : "choose", "hint");
  if (!slip.bets.length) return note("withdraw", "hint");
  if (slip.bets.some(isEven)) return note("unconfirmed", "hint");
  return note("needs_even", "hint", null, { chances: evenChanceNames("disjunction") });
}
