// Who is in the lobby. Only a table can say, so the lobby greets as few of them as it needs to.

import { greet } from "../feed/greeting.js";
import { renewalWait } from "../feed/renewal.js";
import { session, token } from "../lib/sign-in.js";

export class Visitor {
  /** As the first table to sign them in described them. */
  player = null;

  #heard;
  #states = new Map();
  #isAsking = false;
  #hasAsked = false;
  #renewAt = Infinity;

  /** `heard` is given each table's `state`. */
  constructor(heard) {
    this.#heard = heard;
  }

  /** The `{limits, currency}` that they would play under, or null while that is not known. */
  termsAt(table) {
    const own = this.#states.get(table.id)?.player;
    if (own && own.currency !== table.currency) return own;
    const isKnown = this.player ? !this.#paysOtherwise(table) : this.#hasAsked || !token();
    return isKnown || this.#states.has(table.id) ? table : null;
  }

  async learn(tables) {
    if (this.#isAsking) return;
    this.#isAsking = true;
    for (const table of tables.filter(({ online }) => online)) {
      const renews = performance.now() >= this.#renewAt;
      if (renews || this.#hasMoreToSay(table)) this.#take(await greet(table.id, { renews }));
    }
    [this.#isAsking, this.#hasAsked] = [false, true];
  }

  #paysOtherwise(table) {
    return this.player.currency !== table.currency;
  }

  #hasMoreToSay(table) {
    if (this.#states.has(table.id)) return false;
    if (this.player) return this.#paysOtherwise(table);
    return Boolean(token()) || (parent !== window && !this.#states.size);
  }

  #take(state) {
    if (!state || state.cut_off) return;
    this.#states.set(state.table, state);
    this.player ??= state.player ?? null;
    const { renewable, expires_at } = session();
    const msLeft = Date.parse(expires_at) - Date.parse(state.now);
    // A table that does not take the token leaves a renewal that is due to the next.
    if (!(renewable && msLeft > 0)) this.#renewAt = Infinity;
    else if (state.session) this.#renewAt = performance.now() + renewalWait(msLeft);
    this.#heard(state);
  }
}
