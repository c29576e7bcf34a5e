// The gateway's time, kept on the browser's monotonic timer. The device's date plays no part.

const SAMPLES = 5;

export class Clock {
  #offsets = [];

  reset(stamp) {
    this.#offsets = [];
    this.observe(stamp);
  }

  observe(stamp) {
    this.#offsets = [...this.#offsets, Date.parse(stamp) - performance.now()].slice(-SAMPLES);
  }

  /** In milliseconds since 1970. The largest offset is the one least delayed on its way. */
  get now() {
    return performance.now() + Math.max(...this.#offsets);
  }

  /** Negative for a time that is past. */
  msUntil(stamp) {
    return Date.parse(stamp) - this.now;
  }
}
