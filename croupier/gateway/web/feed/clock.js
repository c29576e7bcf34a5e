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

  /** Negative for a time that is past. The largest offset is the one least delayed on its way. */
  msUntil(stamp) {
    return Date.parse(stamp) - performance.now() - Math.max(...this.#offsets);
  }
}
