// Queries, disputes and chat, each as a promise of its one answer.

const TIMEOUT_MS = 45_000;
const BUSY_WAIT_MS = 1000;
const BUSY_TRIES = 20;

export class RequestError extends Error {
  constructor(code, message = code) {
    super(message);
    this.code = code;
  }
}

export class Requests {
  #send;
  #waiting = new Map();
  #lastId = 0;

  constructor(send) {
    this.#send = send;
  }

  /** Waits its turn if the gateway is limiting the rate, as it may during a long download. */
  async query(query) {
    for (let tries = 1; ; tries += 1) {
      try {
        return await this.#request({ type: "query", query });
      } catch (error) {
        if (error.code !== "rate_limited" || tries === BUSY_TRIES) throw error;
        await new Promise((resume) => setTimeout(resume, BUSY_WAIT_MS));
      }
    }
  }

  dispute(coup, text) {
    return this.#request({ type: "dispute", coup, text });
  }

  chat({ id, text }) {
    return this.#request({ type: "chat", text }, id);
  }

  /** Takes an `answer`, or the `refused` of a request. Their ids are numbers, and a slip's never. */
  settle({ id, ok, data, code, message }) {
    const request = this.#waiting.get(id);
    if (!request) return;
    this.#waiting.delete(id);
    clearTimeout(request.timer);
    if (ok) request.resolve(data);
    else request.reject(new RequestError(code, message));
  }

  abandon() {
    for (const id of [...this.#waiting.keys()]) this.settle({ id, code: "offline" });
  }

  #request(message, id = (this.#lastId += 1)) {
    return new Promise((resolve, reject) => {
      const fail = () => this.settle({ id, code: "offline" });
      this.#waiting.set(id, { resolve, reject, timer: setTimeout(fail, TIMEOUT_MS) });
      if (!this.#send({ ...message, id })) fail();
    });
  }
}
