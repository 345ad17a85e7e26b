// The connection to tty7 web. It reconnects by itself, and sends again what may not have arrived.
// The server knows each change by its number, so nothing is done twice.

/** @import {Action, Read, Result, Show, Typing, Update} from "./protocol.js" */
import { notice } from "./dom.js";
import { request, secret } from "./secret.js";

const maxMessage = 2 << 20;
const leastPauseMs = 250;
const mostPauseMs = 5000;
/** The server speaks every 15 s, and at once after a change. Longer silences mean a dead link. */
const heartbeatMs = 16_000;
const idleSilenceMs = 40_000;
const busySilenceMs = 8000;
/** A change older than this is not sent again: an Enter might now answer another question. */
const staleMs = 30_000;

export class Socket {
  readOnly = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #online = false;
  #page = "";
  #id = 0;
  #pauseMs = leastPauseMs;
  #timer = 0;
  #heardAt = 0;
  #show = "";
  /** Changes that the server has not yet confirmed. @type {{id: number, text: string, at: number}[]} */
  #untaken = [];
  /** @type {Map<number, {read: boolean, settle: (result: Result) => void}>} */
  #awaited = new Map();
  /** Are called once no change is unconfirmed. @type {((value?: undefined) => void)[]} */
  #onTaken = [];
  #onUpdate;
  #onStatus;

  /**
   * @param {(update: Update) => void} onUpdate
   * @param {(problem: string) => void} onStatus Is given "" once the page is online.
   */
  constructor(onUpdate, onStatus) {
    this.#onUpdate = onUpdate;
    this.#onStatus = onStatus;
    this.#connect();
    addEventListener("online", () => this.#connect());
    // A phone that wakes has often lost its connection without being told.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && (!this.#online || Date.now() - this.#heardAt > heartbeatMs)) this.#connect();
    });
  }

  /** @param {Show} show */
  show(show) {
    const text = JSON.stringify({ show });
    if (text !== this.#show && this.#online) this.#socket?.send(text);
    this.#show = text;
  }

  /** Reports whether the input was sent. @param {Typing} change */
  type(change) {
    const problem = this.#send({ change });
    if (problem) notice(`Not typed: ${problem}`);
    return !problem;
  }

  /** Settles when all that has been typed has arrived, or has been given up. */
  taken() {
    return new Promise((resolve) => this.#onTaken.push(resolve));
  }

  /** @param {Action} change */
  act(change) {
    return this.#ask({ change });
  }

  /** @param {Read} read */
  read(read) {
    return this.#ask({ read });
  }

  /** @param {{read?: Read, change?: Action}} asked @returns {Promise<Result>} */
  #ask(asked) {
    return new Promise((resolve, reject) => {
      const problem = this.#send(asked);
      if (problem) return reject(new Error(`Not sent: ${problem}`));
      this.#awaited.set(this.#id, {
        read: !asked.change,
        settle: (result) => (result.error ? reject(new Error(result.error)) : resolve(result)),
      });
    });
  }

  /** Returns why it could not. @param {{read?: Read, change?: Action | Typing}} asked */
  #send(asked) {
    if (!this.#online) return "the page is offline.";
    const text = JSON.stringify({ id: ++this.#id, ...asked });
    if (new TextEncoder().encode(text).length > maxMessage) return "it is over 2 MiB.";
    if (asked.change && this.#untaken.push({ id: this.#id, text, at: Date.now() }) === 1) this.#expect();
    this.#socket?.send(text);
    return "";
  }

  #connect() {
    this.#drop();
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws?page=${this.#page}`, ["tty7", secret()]);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lost();
    this.#socket = socket;
    this.#expect();
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#online = false;
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    for (const [id, { read }] of this.#awaited) {
      if (read) this.#settle({ id, error: "The connection was lost." });
    }
  }

  #expect() {
    clearTimeout(this.#timer);
    const busy = !this.#online || this.#untaken.length > 0;
    // A paste that is still leaving is not silence.
    const check = () => (this.#socket?.bufferedAmount ? this.#expect() : this.#lost());
    this.#timer = setTimeout(check, busy ? busySilenceMs : idleSilenceMs);
  }

  async #lost() {
    this.#drop();
    this.#timer = setTimeout(() => this.#connect(), this.#pauseMs);
    if (this.#pauseMs === leastPauseMs) this.#onStatus("Offline. Reconnecting…");
    this.#pauseMs = Math.min(2 * this.#pauseMs, mostPauseMs);
    // A script is not told why a socket was refused, but it may read the answer to a plain request.
    const answer = await request("/ws", { signal: AbortSignal.timeout(mostPauseMs) }).catch(() => undefined);
    const reason = answer && [401, 403, 503].includes(answer.status) ? await answer.text() : "Reconnecting…";
    if (!this.#online) this.#onStatus(`Offline. ${reason}`);
  }

  /** @param {Update} update */
  #receive(update) {
    this.#heardAt = Date.now();
    this.#untaken = this.#untaken.filter((change) => change.id > update.taken);
    if (update.hello) {
      this.readOnly = update.hello.readOnly;
      this.#resume(update.hello.page);
    }
    if (!this.#untaken.length) for (const resolve of this.#onTaken.splice(0)) resolve();
    this.#expect();
    try {
      this.#onUpdate(update);
      for (const result of update.results ?? []) this.#settle(result);
    } finally {
      this.#socket?.send('{"drawn":true}');
    }
  }

  /** @param {string} page */
  #resume(page) {
    const known = page === this.#page;
    const oldest = this.#untaken[0];
    if (oldest && (!known || Date.now() - oldest.at > staleMs)) {
      const error = `What you last typed or asked for ${known ? "did not arrive" : "may not have arrived"}.`;
      for (const { id } of this.#untaken.splice(0)) this.#settle({ id, error });
      notice(error);
    }
    for (const id of known ? [] : this.#awaited.keys()) {
      this.#settle({ id, error: "The connection was lost before the answer came. Look before you try again." });
    }
    this.#page = page;
    this.#online = true;
    this.#pauseMs = leastPauseMs;
    if (this.#show) this.#socket?.send(this.#show);
    for (const { text } of this.#untaken) this.#socket?.send(text);
    this.#onStatus("");
  }

  /** @param {Result} result */
  #settle(result) {
    if (result.id === 0) notice(result.error);
    this.#awaited.get(result.id)?.settle(result);
    this.#awaited.delete(result.id);
  }
}
