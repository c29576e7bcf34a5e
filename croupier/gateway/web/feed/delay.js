// Holds messages back to match the video. Order is kept, so that a balance or an answer from the
// archive can never overtake the result that it would give away.

export class DelayLine {
  #queue = [];
  #timer = 0;
  #deliver;

  constructor(deliver) {
    this.#deliver = deliver;
  }

  push(message, waitMs) {
    this.#queue.push({ message, due: performance.now() + waitMs });
    this.#release();
  }

  #release() {
    while (this.#queue.length && this.#queue[0].due <= performance.now()) {
      this.#deliver(this.#queue.shift().message);
    }
    clearTimeout(this.#timer);
    if (this.#queue.length) {
      this.#timer = setTimeout(() => this.#release(), this.#queue[0].due - performance.now());
    }
  }
}

/** Whether the video shows it too. It does not show a later correction. */
export function isOnVideo({ type, revision }) {
  if (type === "cards" || type === "burned" || type === "shoe_revealed") return true;
  return ["result", "void", "settled"].includes(type) && revision <= 1;
}
