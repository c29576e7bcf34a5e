// What the casino's page is told of the player's rounds and balance, and its order to stop.

export class Rounds {
  /** `playing`, `stopping` or `stopped`. */
  status = "playing";

  #game;
  #coup = null;
  #balance = null;

  constructor(game) {
    this.#game = game;
  }

  stop() {
    const { slip } = this.#game;
    this.status = "stopping";
    slip.stopAfter(this.#coup ?? slip.sent?.coup ?? 0);
  }

  resume() {
    this.status = "playing";
    this.#game.slip.stopAfter(Infinity);
  }

  report() {
    const { feed, slip, account, casinoPage } = this.#game;
    if (!feed.shown) return;
    const { table } = feed.shown;
    const { balance = null, currency } = account.player ?? {};
    if (this.#coup === null && slip.confirmed.length && !slip.isOver(slip.stands.coup)) {
      this.#coup = slip.stands.coup;
      casinoPage.tell("round_started", { table, coup: this.#coup });
    }
    if (balance !== null && balance !== this.#balance) {
      casinoPage.tell("balance", { cents: balance, currency });
      this.#balance = balance;
    }
    if (this.#coup !== null && slip.isOver(this.#coup)) {
      casinoPage.tell("round_ended", { table, coup: this.#coup });
      this.#coup = null;
    }
    if (this.status === "stopping" && this.#coup === null && !slip.sent) {
      this.status = "stopped";
      slip.stopAfter(0);
      casinoPage.tell("stopped");
    }
  }
}
