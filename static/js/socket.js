// A socket that comes back by itself.

const QUIET_MS = 15_000; // Before a ping. Proxies close a socket that is quiet for a minute.
const ANSWER_MS = 5_000; // For a ping's answer, or for a new socket's first message.
const LONGEST_RETRY_MS = 8_000;

/**
 * @typedef {object} Listeners
 * @property {(message: any) => void} message
 * @property {() => void} [dropped] The connection is lost, and is being retried.
 * @property {(reason: string) => void} [refused] The server closed it for good.
 */

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  #url;
  #listeners;
  #timer = 0;
  #failures = 0;
  #refused = false;

  /**
   * @param {string} path
   * @param {Listeners} listeners
   */
  constructor(path, listeners) {
    this.#url = location.origin.replace("http", "ws") + path;
    this.#listeners = listeners;
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#refused || this.#retry());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    this.connect();
  }

  /** Start afresh, as after the cookie has changed. */
  connect() {
    this.#abandon();
    this.#refused = false;
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#after(ANSWER_MS * (1 + this.#failures), () => this.#retry());
    socket.onmessage = ({ data }) => {
      this.#failures = 0;
      this.#after(QUIET_MS, () => this.#ping());
      this.#listeners.message(JSON.parse(data));
    };
    socket.onclose = ({ code, reason }) => {
      if (Math.floor(code / 100) !== 44) return this.#retry();
      this.#abandon();
      this.#refused = true;
      this.#listeners.refused?.(reason);
    };
  }

  /**
   * @param {object} message
   * @returns {boolean} Whether there was a connection to send it on.
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  #ping(patience = ANSWER_MS) {
    const sent = this.send({ type: "ping" });
    if (sent) this.#after(patience, () => this.#retry());
    return sent;
  }

  /** After a sleep, a socket that looks open is often dead, so it gets little time to answer. */
  #wake() {
    if (!this.#refused && !this.#ping(ANSWER_MS / 3)) this.connect();
  }

  #retry() {
    this.#abandon();
    this.#listeners.dropped?.();
    // The jitter keeps a restarted server from meeting every browser at once.
    const wait = Math.min(250 * 2 ** this.#failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#failures = Math.min(this.#failures + 1, 5);
    this.#after(wait, () => this.connect());
  }

  #abandon() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /**
   * @param {number} ms
   * @param {() => void} then
   */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }
}
