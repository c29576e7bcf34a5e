// The casino's page, in which this one is framed. docs/players.md lists the messages.

const PREFIX = "croupier:";

export class CasinoPage {
  /** Whether the player has asked for the cashier, and has not been seen to come back. */
  isAtCashier = false;

  #origins = null;

  /** `orders` has a function for each message that the casino may send. */
  constructor(orders) {
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== parent || !this.#origins?.includes(origin)) return;
      const order = Object.keys(orders).find((name) => data?.type === PREFIX + name);
      orders[order]?.();
    });
  }

  get isListening() {
    return Boolean(this.#origins?.length);
  }

  /** Nothing is said or heard until a table has named the origins that may frame it. */
  greet({ frame_origins }, table) {
    const isFirst = !this.isListening;
    // Where the browser hides the parent's origin, it delivers only the copy addressed to that.
    const actual = location.ancestorOrigins?.[0] ?? "null";
    const listed = parent === window ? [] : frame_origins;
    this.#origins = [...new Set(listed)].filter((each) => actual === "null" || each === actual);
    if (isFirst) this.tell("ready", { table });
  }

  tell(name, fields = {}) {
    for (const origin of this.#origins ?? []) {
      parent.postMessage({ type: PREFIX + name, ...fields }, origin);
    }
  }

  leaveFor(exit) {
    this.isAtCashier = exit === "cashier";
    this.tell(this.isAtCashier ? "cashier" : "home");
  }
}
