// A WebSocket that comes back by itself, and notices when the other end has gone quiet.

const QUIET_MS = 4000;
const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 8000;

export class Socket {
  #url;
  #listener;
  #socket = null;
  #failures = 0;
  #silences = 0;
  #retry = 0;

  /** The listener has `opened()`, `received(message)` and `lost()`. */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    setInterval(() => this.#checkPulse(), QUIET_MS);
    addEventListener("offline", () => this.#ping());
    addEventListener("online", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
  }

  connect() {
    this.#discard();
    const socket = new WebSocket(this.#url);
    socket.onopen = () => this.#listener.opened();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
  }

  send(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #receive(message) {
    this.#silences = 0;
    if (message.type === "state") this.#failures = 0;
    this.#listener.received(message);
  }

  #ping() {
    this.send({ type: "ping" });
  }

  #wake() {
    if (this.#socket) this.#ping();
    else this.connect();
  }

  // Counts ticks rather than time, since a hidden tab's timers are slowed.
  #checkPulse() {
    if (!this.#socket) return;
    this.#silences += 1;
    if (this.#silences === 2) this.#ping();
    if (this.#silences > 3) this.#lose();
  }

  #lose() {
    this.#discard();
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LAST_RETRY_MS);
    this.#failures += 1;
    // Spread out, so that a crowd does not come back all at once.
    this.#retry = setTimeout(() => this.connect(), wait * (0.5 + Math.random() / 2));
    this.#listener.lost();
  }

  #discard() {
    clearTimeout(this.#retry);
    this.#silences = 0;
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null });
    this.#socket.close();
    this.#socket = null;
  }
}
