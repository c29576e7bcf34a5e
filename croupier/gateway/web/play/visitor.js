// Who is in the lobby, and what they have at each table. Only a table can say, so each is greeted.

import { greet } from "../feed/greeting.js";
import { renewalWait } from "../feed/renewal.js";
import { session, token } from "../lib/sign-in.js";

/** A transfer shows in no listing, so a table that keeps a balance is asked again this often. */
const BALANCE_KEPT_MS = 30_000;

/** It changes whenever a coup ends, or a recent one is corrected. */
const resultsOf = ({ recent }) => recent.map(({ coup, revision }) => `${coup}.${revision}`).join();

export class Visitor {
  #heard;
  #states = new Map();
  #askedAt = new Map();
  #isAsking = false;
  #renewAt = Infinity;

  /** `heard` is given each table's `state`. */
  constructor(heard) {
    this.#heard = heard;
  }

  /** The `{limits, currency}` that they would play under, or null while that is not known. */
  termsAt(table) {
    const own = this.#states.get(table.id)?.player;
    if (own && own.currency !== table.currency) return own;
    if (this.#states.has(table.id) || !token()) return table;
    const currencies = [...this.#states.values()].map(({ player }) => player?.currency);
    return currencies.includes(table.currency) ? table : null;
  }

  /** The table's last `state`, with no `player` if it did not take their token. */
  stateAt({ id }) {
    return this.#states.get(id);
  }

  /** Whether any table keeps a balance for them, as none does for a casino's player. */
  get hasTableBalances() {
    return [...this.#states.values()].some(({ player }) => player && !player.casino);
  }

  /** Side by side, so that a slow table holds up no other. A renewal goes to one at a time. */
  async learn(tables) {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const reachable = tables.filter(({ online }) => online);
    // What a table said before it was lost may not be true when it is back.
    for (const { id, online } of tables) if (!online) this.#states.delete(id);
    const due = reachable.filter((table) => this.#hasMoreToSay(table));
    await Promise.all(due.map(async ({ id }) => this.#take(await greet(id))));
    for (const { id } of reachable) {
      if (performance.now() >= this.#renewAt) this.#take(await greet(id, { renews: true }), true);
    }
    this.#isAsking = false;
  }

  #hasMoreToSay(table) {
    if (!token()) return parent !== window && !this.#states.size;
    const state = this.#states.get(table.id);
    if (!state?.player) return !state;
    const { slip, prison, casino } = state.player;
    if ((slip || prison.length) && resultsOf(state) !== resultsOf(table)) return true;
    return !casino && performance.now() - this.#askedAt.get(table.id) >= BALANCE_KEPT_MS;
  }

  #take(state, wasRenewing = false) {
    if (!state || state.cut_off) return;
    this.#states.set(state.table, state);
    this.#askedAt.set(state.table, performance.now());
    const { renewable, expires_at } = session();
    const msLeft = Date.parse(expires_at) - Date.parse(state.now);
    // A table that does not take the token leaves a renewal that is due to the next.
    if (!(renewable && msLeft > 0)) this.#renewAt = Infinity;
    else if (state.session && (wasRenewing || this.#renewAt === Infinity)) {
      this.#renewAt = performance.now() + renewalWait(msLeft);
    }
    this.#heard(state);
  }
}
