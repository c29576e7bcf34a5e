// One attempt to play a source: whether its frames are coming, and how old they are.

import { h } from "../lib/dom.js";

const FROZEN_MS = 1500;
const GIVE_UP_MS = 5000;
const START_MS = 15_000;
/** What no browser counts: the least that encoding takes, and the way to the screen. */
const UNCOUNTED_MS = 25;
/** A stream's dates that are further out than this come from a wrong clock. */
const BELIEVED_MS = 10_000;

/** A file, or whatever else a `<video>` plays by itself. The other protocols build on it. */
export class Stream {
  element = h("video", { playsinline: true, disablepictureinpicture: true });
  /** How far a new frame is behind the feed. */
  lateMs;
  openedAt = performance.now();

  #closing = new AbortController();
  #hasFailed = false;
  #frameAt = null;
  #progress = 0;
  #wasReported = false;

  /** `host` has the table's `info` and `clock`, and hears of `framed()` and `soundRefused()`. */
  constructor(host) {
    this.host = host;
    this.lateMs = host.info.video_delay_ms;
    this.element.muted = true;
    this.element.addEventListener("error", () => this.fail());
    this.#awaitFrame();
  }

  get closed() {
    return this.#closing.signal;
  }

  get hasStarted() {
    return this.#frameAt !== null;
  }

  get isLive() {
    return this.hasStarted && !this.#hasFailed && this.#stillMs < FROZEN_MS;
  }

  get isOver() {
    return this.#hasFailed || this.#stillMs > (this.hasStarted ? GIVE_UP_MS : START_MS);
  }

  /** The age of the frame on show, which grows while the picture stands still. */
  get delayMs() {
    return this.lateMs + this.#stillMs;
  }

  get #stillMs() {
    return performance.now() - (this.#frameAt ?? this.openedAt);
  }

  async open(url) {
    this.element.src = url;
  }

  /** Returns a figure that changes with each frame. */
  async measure() {
    const video = this.element;
    // A hidden tab plays only the sound.
    return document.hidden ? video.currentTime : video.getVideoPlaybackQuality().totalVideoFrames;
  }

  /** Whether what plays is known to be the table now. */
  get isCurrent() {
    return true;
  }

  /** `leastMs` is the delay known without a clock. `datedMs` is by the stream's dates, or NaN. */
  noteDelay(leastMs, datedMs, otherwiseMs) {
    const isBelieved = Math.abs(datedMs - leastMs) < BELIEVED_MS;
    const cameraMs = this.host.info.camera_delay_ms ?? 0;
    const measuredMs = Math.max(leastMs, isBelieved ? datedMs : 0) + cameraMs + UNCOUNTED_MS;
    this.lateMs = isBelieved ? measuredMs : Math.max(measuredMs, otherwiseMs);
  }

  /** A picture that is out of view reports no frames, so they are counted as well. */
  async check() {
    if (this.element.paused && !this.element.ended) this.play();
    const progress = await this.measure();
    if (progress !== this.#progress && !this.#wasReported) this.#noteFrame();
    [this.#progress, this.#wasReported] = [progress, false];
  }

  play() {
    if (!this.element.readyState) return;
    this.element.play().catch(({ name }) => {
      if (name === "NotAllowedError" && !this.element.muted) this.host.soundRefused();
    });
  }

  fail() {
    this.#hasFailed = true;
  }

  close() {
    this.#closing.abort();
    this.element.srcObject = null;
    this.element.removeAttribute("src");
    this.element.load();
    this.element.remove();
  }

  #awaitFrame() {
    this.element.requestVideoFrameCallback?.(() => {
      if (this.closed.aborted) return;
      this.#wasReported = true;
      this.#noteFrame();
      this.#awaitFrame();
    });
  }

  #noteFrame() {
    if (this.element.paused || !this.element.videoWidth || !this.isCurrent) return;
    this.#frameAt = performance.now();
    this.host.framed();
  }
}

/** Someone else's player, in a frame. Nothing can be known of it, so it is taken to be playing. */
export class FramedPlayer {
  element = h("iframe", {
    allow: "autoplay; fullscreen",
    referrerpolicy: "no-referrer",
    sandbox: "allow-scripts allow-same-origin",
  });
  isLive = true;
  isOver = false;
  openedAt = performance.now();

  constructor({ info }) {
    this.lateMs = this.delayMs = info.video_delay_ms;
  }

  async open(url) {
    this.element.src = url;
  }

  async check() {}

  play() {}

  close() {
    this.element.remove();
  }
}
