// What a tap does to the draft. These checks are a courtesy: the table judges every slip itself.

import { money } from "../lib/format.js";
import { msg, t } from "../lib/language.js";
import { betOn, costOf, payoffOf, withCover, withStake, without } from "./bets.js";

export class Moves {
  /** The chip in hand, in cents. */
  chip = 0;

  #game;

  constructor(game) {
    this.#game = game;
  }

  get canRepeat() {
    return this.#game.slip.canEdit && this.#repeatable().length > 0;
  }

  get canClear() {
    return this.#game.slip.canEdit && this.#game.slip.bets.length > 0;
  }

  isOffered(spot) {
    const { apres_off, info } = this.#game.feed.live;
    const payoff = payoffOf(spot);
    if (!payoff || (apres_off && !payoff.even)) return false;
    return !payoff.names_total || info.exact_totals.includes(spot.total);
  }

  place(spot) {
    const { account, slip, notices } = this.#game;
    if (!slip.canEdit || !this.isOffered(spot)) return;
    const { min, max } = account.terms.limits;
    const wanted = (betOn(slip.bets, spot)?.stake ?? 0) + this.chip;
    const stake = Math.min(Math.max(wanted, min), max);
    if (this.#afford(withStake(slip.bets, spot, stake)) && stake !== wanted) {
      const text =
        stake > wanted
          ? msg("That bet was raised to the minimum, {stake}.")
          : msg("The most on one bet is {stake}.");
      notices.post("slip", "info", () => t(text, { stake: money(stake) }));
    }
  }

  cover(spot, cover) {
    this.#afford(withCover(this.#game.slip.bets, spot, cover));
  }

  remove(spot) {
    this.#game.slip.edit(without(this.#game.slip.bets, spot));
  }

  clear() {
    this.#game.slip.edit([]);
  }

  repeat() {
    if (this.canRepeat) this.#afford(this.#repeatable());
  }

  #repeatable() {
    return this.#game.slip.previous.filter((bet) => this.isOffered(bet));
  }

  #afford(bets) {
    const { account, slip, notices } = this.#game;
    if (!slip.canEdit) return false;
    if (account.covers(costOf(bets) - costOf(slip.confirmed))) {
      slip.edit(bets);
      return true;
    }
    notices.post("slip", "warning", () => t("Your balance does not cover that."), "cashier");
    this.#game.refreshBalance();
    return false;
  }
}
