// The message box. For an agent it is `tty7 prompt`; for any other pane, a line and Enter.

/** @import {Desk} from "./desk.js" */
/** @import {Socket} from "./socket.js" */
import { byId, notice } from "./dom.js";
import { href } from "./overview.js";

export class Composer {
  #box = /** @type {HTMLTextAreaElement} */ (byId("message"));
  #button = /** @type {HTMLButtonElement} */ (byId("send"));
  /** Each pane has its own text, so that none goes to the wrong one. @type {Map<string, string>} */
  #drafts = new Map();
  /** The panes whose message has not begun its turn yet. @type {Set<string>} */
  #sending = new Set();
  #desk;
  #socket;

  /** @param {Socket} socket @param {Desk} desk */
  constructor(socket, desk) {
    this.#socket = socket;
    this.#desk = desk;
    this.#box.oninput = () => {
      if (desk.open) this.#drafts.set(href(desk.open.screen.place), this.#box.value);
    };
    this.#box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.#send();
    };
    byId("composer").onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
  }

  draw() {
    if (!this.#desk.open) return;
    const { screen, agent } = this.#desk.open;
    const key = href(screen.place);
    const draft = this.#drafts.get(key) ?? "";
    if (this.#box.value !== draft) this.#box.value = draft;
    this.#box.readOnly = this.#button.disabled = this.#sending.has(key);
    this.#box.ariaLabel = this.#box.placeholder = agent ? `Message ${agent.name}` : "Type a line";
    this.#box.autocapitalize = agent ? "sentences" : "off";
    this.#box.spellcheck = Boolean(agent);
    this.#button.textContent = !this.#sending.has(key) ? "Send" : agent?.status === "working" ? "Queued" : "Sending";
    byId("composer").classList.toggle("for-agent", Boolean(agent));
  }

  /** The text stays in the box until it has been delivered. */
  async #send() {
    if (!this.#desk.open) return;
    const { screen, agent } = this.#desk.open;
    const key = href(screen.place);
    const text = this.#box.value;
    if (!text || this.#sending.has(key)) return;
    if (agent) {
      this.#sending.add(key);
      this.draw();
      await this.#socket.act({ ...screen.place, verb: "prompt", text }).then(() => this.#drafts.delete(key), notice);
      this.#sending.delete(key);
    } else if (screen.type({ paste: text }) && screen.type({ key: "enter" })) {
      this.#drafts.delete(key);
    }
    this.draw();
  }
}
