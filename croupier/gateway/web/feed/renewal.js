// Keeps the player's token ahead of its expiry, so that a new connection finds them signed in.

import { keepSession, session } from "../lib/sign-in.js";

export const RENEW = { type: "renew" };

const SOONEST_MS = 250;
const LATEST_MS = 3_600_000;
const RETRY_MS = 5000;

const withinBounds = (ms) => Math.min(Math.max(ms, SOONEST_MS), LATEST_MS);

export const renewalWait = (msLeft) => withinBounds(msLeft / 2);

export class Renewal {
  #feed;
  #changed;
  #timer = 0;

  constructor(feed, changed) {
    this.#feed = feed;
    this.#changed = changed;
  }

  /** The last token that the session could have has expired. */
  get hasRunOut() {
    const { renewable, expires_at } = session();
    return renewable === false && this.#feed.clock.msUntil(expires_at) <= 0;
  }

  take(message) {
    if (keepSession(message)) this.#plan();
  }

  #plan() {
    const { renewable, expires_at } = session();
    const msLeft = this.#feed.clock.msUntil(expires_at);
    clearTimeout(this.#timer);
    if (renewable) this.#timer = setTimeout(() => this.#renew(), renewalWait(msLeft));
    else if (msLeft > 0) this.#timer = setTimeout(() => this.#plan(), withinBounds(msLeft));
    else this.#changed();
  }

  #renew() {
    if (this.#feed.signInFault) return;
    this.#feed.send(RENEW);
    this.#timer = setTimeout(() => this.#renew(), RETRY_MS);
  }
}
