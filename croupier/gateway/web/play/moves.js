// What a tap does to the draft. These checks are a courtesy: the table judges every slip itself.

import { betOn, costOf, isSameSlip, payoffOf, toppedUp, withCover, withStake, without } from "./bets.js";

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
    const { account, slip } = this.#game;
    if (!slip.canEdit || !this.isOffered(spot)) return;
    const { min, max } = account.terms.limits;
    const wanted = (betOn(slip.bets, spot)?.stake ?? 0) + this.chip;
    const stake = Math.min(Math.max(wanted, min), max);
    if (this.#afford(withStake(slip.bets, spot, stake)) && stake !== wanted) {
      slip.remark(stake > wanted ? "raised" : "limited", stake);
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
    if (this.canRepeat) this.#afford(toppedUp(this.#game.slip.bets, this.#repeatable()));
  }

  #repeatable() {
    return this.#game.slip.previous.filter((bet) => this.isOffered(bet));
  }

  /** Of a bet that is no longer offered, the table takes only what it has taken already. */
  #takeable(bets) {
    const { confirmed } = this.#game.slip;
    return bets.flatMap((bet) => {
      if (this.isOffered(bet)) return [bet];
      const taken = betOn(confirmed, bet);
      return taken ? [{ ...bet, stake: Math.min(bet.stake, taken.stake) }] : [];
    });
  }

  #afford(wanted) {
    const { account, slip } = this.#game;
    if (!slip.canEdit) return false;
    const bets = this.#takeable(wanted);
    const more = costOf(bets) - costOf(slip.confirmed);
    if (account.covers(more)) {
      slip.edit(bets);
      if (!isSameSlip(bets, wanted)) slip.remark("taken_off");
      return true;
    }
    slip.remark("uncovered", more);
    this.#game.refreshBalance();
    return false;
  }
}
