// Holds messages back until the picture has shown them. Order is kept, so that a balance or an
// answer from the archive can never overtake the result that it would give away.

/** Whether the picture shows it too. It does not show a later correction. */
function isInPicture({ type, revision, resumed, recent, black }) {
  // A state that comes without the events before it may hold a result that is a moment old.
  if (type === "state") return !resumed && Boolean(recent?.length || black?.length);
  if (type === "cards" || type === "burned" || type === "shoe_revealed") return true;
  return ["result", "void", "settled"].includes(type) && revision <= 1;
}

export class DelayLine {
  #queue = [];
  #timer = 0;
  #delayMs;
  #deliver;

  /** `delayMs` is asked afresh each time, so a change also moves what is already waiting. */
  constructor(delayMs, deliver) {
    this.#delayMs = delayMs;
    this.#deliver = deliver;
  }

  push(message, ageMs = 0) {
    const at = isInPicture(message) ? performance.now() - ageMs : -Infinity;
    this.#queue.push({ message, at });
    this.release();
  }

  release() {
    clearTimeout(this.#timer);
    while (this.#queue.length) {
      const waitMs = this.#queue[0].at + this.#delayMs() - performance.now();
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.release(), waitMs);
        return;
      }
      this.#deliver(this.#queue.shift().message);
    }
  }
}
