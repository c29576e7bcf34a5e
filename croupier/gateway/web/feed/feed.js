// The player's feed. It keeps two views of the table: `live`, which decides whether betting is
// open, and `shown`, which waits for the video. With no video delay they are the same.

import { chosenTable, feedUrl } from "../lib/address.js";
import { thisTab } from "../lib/storage.js";
import { Clock } from "./clock.js";
import { DelayLine } from "./delay.js";
import { Requests } from "./requests.js";
import { Socket } from "./socket.js";
import { fold } from "./view.js";

const PLACE_KEY = `place:${chosenTable}`;

const placeOf = ({ seq, epoch }) => ({ after: seq, epoch });

export class Feed {
  live = null;
  shown = null;
  /** `connecting`, `joining` (the state is waiting for the video), `open` or `lost`. */
  link = "connecting";
  /** Why the token was refused, if it was. */
  signInFault = null;
  clock = new Clock();
  requests = new Requests((message) => this.send(message));

  #token;
  #listener;
  #socket;
  #line;
  #place = thisTab.get(PLACE_KEY);
  #missed = null;
  #newestState = null;

  /**
   * `token` gives the newest one, and `delayMs` the age of the picture on show. The listener has
   * `shown(message)`, for each message in its turn, and `changed()`. It may have `heard(message)`,
   * for each as it comes.
   */
  constructor({ token = () => null, delayMs = () => 0 }, listener) {
    this.#token = token;
    this.#line = new DelayLine(delayMs, (message) => this.#show(message));
    this.#listener = listener;
    this.#socket = new Socket(feedUrl(), {
      opened: () => this.#greet(),
      received: (message) => this.#receive(message),
      lost: () => this.#leave("lost"),
    });
    this.#socket.connect();
  }

  get isReady() {
    return this.link === "open" && !this.live.cut_off && !this.live.stopped;
  }

  /** The phase to show. Betting ends here as soon as it ends at the table. */
  get phase() {
    const { live, shown } = this;
    const stillOpen = live.phase === "betting" && live.coup === shown.coup;
    return shown.phase === "betting" && !stillOpen ? "dealing" : shown.phase;
  }

  /** Milliseconds left to bet, or null if no countdown is running. */
  get msLeft() {
    if (!this.shown || this.phase !== "betting" || this.live.paused) return null;
    return this.live.closes_at ? Math.max(this.clock.msUntil(this.live.closes_at), 0) : null;
  }

  get takesBets() {
    return this.isReady && this.phase === "betting" && !this.live.paused && this.msLeft !== 0;
  }

  send(message) {
    return this.#missed === null && this.#socket.send(message);
  }

  /** Shows whatever the picture has now reached. */
  catchUp() {
    this.#line.release();
  }

  /** Asks for a fresh `state`, which only a new connection brings. */
  refresh() {
    this.#socket.connect();
    this.#leave("connecting");
  }

  #greet() {
    this.#missed = [];
    this.signInFault = null;
    this.#socket.send({ type: "hello", token: this.#token(), ...this.#place });
  }

  #leave(link) {
    this.link = link;
    this.#newestState = null;
    this.requests.abandon();
    this.#listener.changed();
  }

  #receive(message) {
    if (message.type === "pong") this.clock.observe(message.now);
    else if (message.type === "refused" && message.reason) this.signInFault = message.reason;
    else if (message.type === "state") this.#join(message);
    else if (message.type === "cut_off" && this.#missed) this.link = "lost";
    else if (this.#missed) this.#missed.push(message);
    else this.#pass(message);
    this.#listener.heard?.(message);
    this.#listener.changed();
  }

  // Missed events wait for the state that follows them, since it gives the time and the delay.
  #join(state) {
    const missed = this.#missed ?? [];
    this.#missed = null;
    this.#newestState = state;
    this.link = "joining";
    this.clock.reset(state.now);
    this.live = state;
    for (const event of missed) {
      const ageMs = event.at ? Math.max(-this.clock.msUntil(event.at), 0) : 0;
      this.#line.push(event, ageMs);
    }
    this.#pass(state);
  }

  #pass(message) {
    if ("seq" in message) this.#place = placeOf(message);
    if (message.at) this.clock.observe(message.at);
    this.live = fold(this.live, message);
    this.#line.push(message);
  }

  #show(message) {
    if ("seq" in message) thisTab.set(PLACE_KEY, placeOf(message));
    if (message === this.#newestState) this.link = "open";
    this.shown = fold(this.shown, message);
    if (typeof message.id === "number") this.requests.settle(message);
    else if (this.shown) this.#listener.shown(message);
    this.#listener.changed();
  }
}
