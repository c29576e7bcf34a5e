// The table's picture: the best source that plays is on show, and better ones are tried behind it.

import { thisBrowser } from "../lib/storage.js";
import { HlsStream } from "./hls.js";
import { sourcesOf } from "./sources.js";
import { FramedPlayer, Stream } from "./streams.js";
import { WhepStream } from "./whep.js";

const STREAMS = { whep: WhepStream, hls: HlsStream, file: Stream, frame: FramedPlayer };
const CHECK_MS = 250;
/** How long a source has to itself, before the next is tried beside it. */
const HEAD_START_MS = 3000;
const RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;
/** A stream that lasted so long is no sign of a bad network. */
const STEADY_MS = 30_000;
const LATE_MS = 1000;

export class Picture {
  /** Each has a `kind`, a `url`, and a `stream` while it is being tried or played. */
  sources = [];
  /** The source on show, or null. */
  showing = null;
  /** 0 for a delay too short to matter. */
  secondsLate = 0;
  hasSound = false;
  savesData = thisBrowser.get("saves-data") ?? navigator.connection?.saveData ?? false;

  #feed;
  #changed;
  #settings = null;
  #timer = 0;
  #isFirstTry = true;
  #isForbidden = false;
  #drawn = null;

  constructor(feed, changed) {
    this.#feed = feed;
    this.#changed = changed;
    // The policy came with the page, which may be older than the table's settings.
    document.addEventListener("securitypolicyviolation", ({ blockedURI }) => {
      const isOurs = ({ url }) => blockedURI.startsWith(new URL(url).origin);
      this.#isForbidden ||= this.sources.some(isOurs);
    });
    document.addEventListener("visibilitychange", () => this.#review());
    // Some browsers start nothing, even without sound, but from a tap.
    document.addEventListener("click", () => this.#streams.forEach((stream) => stream.play()));
  }

  /** `none` at a table with no camera, `off`, `starting`, `live`, `lost` or `forbidden`. */
  get state() {
    this.#followSettings();
    if (!this.sources.length) return "none";
    if (this.savesData) return "off";
    if (this.#isForbidden && (!this.showing || this.showing.kind === "frame")) return "forbidden";
    if (this.showing) return "live";
    return this.#isFirstTry ? "starting" : "lost";
  }

  /** How long ago what is on show happened. With no picture, nothing need wait. */
  get delayMs() {
    const { state } = this;
    if (state === "live") return this.showing.stream.delayMs;
    return state === "starting" && this.#isWanted ? this.#feed.live.info.video_delay_ms : 0;
  }

  useSound(on) {
    this.hasSound = on;
    this.#review();
  }

  saveData(on) {
    this.savesData = on;
    thisBrowser.set("saves-data", on);
    this.#review();
  }

  get #streams() {
    return this.sources.map(({ stream }) => stream).filter(Boolean);
  }

  get #isWanted() {
    return !this.savesData && (!document.hidden || this.hasSound || this.showing?.kind === "frame");
  }

  #followSettings() {
    const info = this.#feed.live?.info;
    if (!info || info === this.#settings?.info) return;
    const sources = sourcesOf(info);
    const key = JSON.stringify([sources, info.video_delay_ms, info.camera_delay_ms]);
    const isSame = key === this.#settings?.key;
    this.#settings = { info, key };
    if (isSame) return;
    this.#stop();
    this.sources = sources.map((source) => ({ ...source, stream: null, failures: 0, retryAt: 0 }));
    clearInterval(this.#timer);
    if (sources.length) this.#timer = setInterval(() => this.#check(), CHECK_MS);
    queueMicrotask(() => this.#review());
  }

  async #check() {
    await Promise.all(this.#streams.map((stream) => stream.check().catch(() => stream.fail())));
    this.#review();
  }

  #review() {
    if (this.#isWanted) this.#choose();
    else this.#stop();
    for (const stream of this.#streams) {
      stream.element.muted = !this.hasSound || stream !== this.showing?.stream;
    }
    this.#roundDelay();
    this.#feed.catchUp();
    const open = this.sources.map(({ stream }) => stream?.openedAt);
    const facts = String([this.state, this.showing?.kind, this.secondsLate, this.hasSound, open]);
    if (facts !== this.#drawn) this.#changed();
    this.#drawn = facts;
  }

  #choose() {
    const now = performance.now();
    this.showing = this.sources.find(({ stream }) => stream?.isLive) ?? null;
    let isNeeded = true;
    for (const source of this.sources) {
      if (source.stream?.isOver) this.#retryLater(source);
      if (isNeeded && !source.stream && now >= source.retryAt) this.#open(source);
      const { stream } = source;
      const hasHeadStart = stream && !source.failures && now - stream.openedAt < HEAD_START_MS;
      if (source === this.showing || hasHeadStart) isNeeded = false;
    }
    if (this.showing) {
      this.sources.slice(this.sources.indexOf(this.showing) + 1).forEach((it) => this.#close(it));
    }
    if (this.showing || this.sources.every(({ retryAt }) => retryAt)) this.#isFirstTry = false;
  }

  #open(source) {
    const stream = new STREAMS[source.kind]({
      info: this.#feed.live.info,
      clock: this.#feed.clock,
      framed: () => (this.showing ? this.#feed.catchUp() : this.#review()),
      soundRefused: () => this.useSound(false),
    });
    source.stream = stream;
    stream.open(source.url).catch(() => stream.fail());
  }

  /** With no picture at all it is soon. A source that only betters the one on show backs off. */
  #retryLater(source) {
    const now = performance.now();
    if (now - source.stream.openedAt > STEADY_MS) source.failures = 0;
    source.failures = this.showing ? source.failures + 1 : 1;
    const waitMs = Math.min(RETRY_MS * 2 ** (source.failures - 1), LONGEST_RETRY_MS);
    source.retryAt = now + waitMs * (0.5 + Math.random() / 2);
    this.#close(source);
  }

  #close(source) {
    source.stream?.close();
    source.stream = null;
  }

  #stop() {
    for (const source of this.sources) {
      this.#close(source);
      source.failures = source.retryAt = 0;
    }
    this.showing = null;
    this.#isFirstTry = true;
  }

  /** The figure is read aloud, so it does not waver with the delay. */
  #roundDelay() {
    const lateMs = this.showing?.stream.lateMs ?? 0;
    if (Math.abs(lateMs - 1000 * this.secondsLate) < 750 && this.secondsLate) return;
    this.secondsLate = lateMs < LATE_MS ? 0 : Math.round(lateMs / 1000);
  }
}
