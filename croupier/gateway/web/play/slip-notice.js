// The one notice about the slip. It is kept as plain facts, so that it outlasts a reload, and its
// words are made afresh from the table's state, so that each sentence goes when it stops being true.

import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { costOf } from "./bets.js";
import { refusalWords } from "./refusals.js";

/** Why chips do not play. These stay until the player moves on, or lets another coup close. */
const REASONS = {
  late: msg("Not confirmed: your slip came too late for coup {coup}, and costs nothing."),
  unconfirmed: msg(
    "Not confirmed: chips left unconfirmed do not play in coup {coup}, and cost nothing.",
  ),
};

/** These end with their coup's betting. */
const REMARKS = {
  raised: msg("That bet was raised to the minimum, {stake}."),
  limited: msg("The most on one bet is {stake}."),
  uncovered: msg("Your balance does not cover that."),
  taken_off: msg("Your unconfirmed Après and exact chips were taken off."),
  changed: msg("Your slip was changed from another window."),
};

const isReason = ({ kind }) => kind === "refused" || kind in REASONS;

export class SlipNotice {
  /** `{kind, coup}`, with whatever its words need. `kind` is `refused`, or a key above. */
  facts = null;

  #game;
  #changed;

  constructor(game, changed) {
    this.#game = game;
    this.#changed = changed;
  }

  /** Null takes the notice away. */
  set(facts) {
    const { notices } = this.#game;
    this.facts = facts;
    if (facts) {
      const lacksMoney = facts.kind === "uncovered" || facts.code === "insufficient_funds";
      const tone = lacksMoney || isReason(facts) ? "warning" : "info";
      const link = lacksMoney ? "cashier" : null;
      notices.post("slip", tone, () => this.#words(facts), link, () => this.#forget(facts));
    } else notices.clear("slip");
    this.#changed();
  }

  /** A refusal already says that the chips do not play, and also says why. */
  leftUnconfirmed(coup) {
    const isRefused = this.facts?.kind === "refused" && this.facts.coup === coup;
    if (!isRefused) this.set({ kind: "unconfirmed", coup });
  }

  /** A close that the player missed ends nothing: they may not have read the notice yet. */
  bettingClosed(coup) {
    if (this.#game.feed.isReady && this.facts?.coup < coup) this.set(null);
  }

  #forget(facts) {
    if (this.facts !== facts) return;
    this.facts = null;
    this.#changed();
  }

  #words(facts) {
    const { feed } = this.#game;
    const isOpen = feed.phase === "betting" && feed.shown.coup === facts.coup;
    if (!isReason(facts)) return isOpen ? this.#remark(facts) : "";
    const { kind, coup } = facts;
    const reason =
      kind === "refused"
        ? [
            refusalWords(facts, { isOpen, isPaused: feed.live.paused }),
            !isOpen && t("It was for coup {coup}.", { coup }),
          ]
        : [t(REASONS[kind], { coup })];
    return [...reason, this.#whatStands(coup)].filter(Boolean).join(" ");
  }

  #remark({ kind, stake = 0 }) {
    const { player } = this.#game.account;
    if (!player || (kind === "uncovered" && this.#game.account.covers(stake))) return "";
    return t(REMARKS[kind], { stake: money(stake) });
  }

  #whatStands(coup) {
    const { slip } = this.#game;
    const cost = slip.stands?.coup === coup ? costOf(slip.confirmed) : 0;
    return cost && t("Your earlier slip of {cost} stands.", { cost: money(cost) });
  }
}
