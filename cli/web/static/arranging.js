// Makes and closes panes. The person goes where the result is, and the panes that it changed are fitted.

/** @import {Desk} from "./desk.js" */
/** @import {Entry, Listing} from "./listing.js" */
/** @import {Action, Input} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { notice, phone } from "./dom.js";
import { go } from "./focus.js";
import { href } from "./listing.js";

/** The overview follows a result at once. A pane that it still lacks after this long has gone again. */
const listedMs = 10_000;

export class Arranging {
  #busy = false;
  /** @type {Listing | undefined} */
  #listing;
  /** @type {Set<() => void>} */
  #waiting = new Set();
  #socket;
  #desk;

  /** @param {Socket} socket @param {Desk} desk */
  constructor(socket, desk) {
    this.#socket = socket;
    this.#desk = desk;
  }

  /** @param {Listing} listing */
  note(listing) {
    this.#listing = listing;
    for (const check of this.#waiting) check();
  }

  /** What is typed meanwhile goes to the new pane, whole, as in a terminal. @param {Action} action */
  async create(action) {
    if (this.#busy) return;
    this.#busy = true;
    const from = this.#desk.open?.screen;
    /** @type {Input[]} */
    const typed = [];
    if (from) from.diverted = typed;
    try {
      const place = { machine: action.machine, pane: (await this.#socket.act(action)).pane ?? 0 };
      await this.#until((listing) => {
        const entry = listing.find(place);
        return Boolean(entry && (entry.tab || !entry.workspace?.tabs));
      });
      go(href(place));
      const made = this.#desk.open?.screen;
      // A new pane has no size that anyone chose, and the one that was split has lost half its box.
      made?.fit();
      if (action.pane && from?.element.isConnected) from.fit();
      for (const input of typed) made?.type(input);
    } catch (error) {
      notice(typed.length ? `${error instanceof Error && error.message} What you typed meanwhile was dropped.` : error);
    } finally {
      if (from) from.diverted = undefined;
      this.#busy = false;
    }
  }

  /** @param {Entry} entry */
  async close({ key, place, pane, label, tab, workspace }) {
    if (pane.live && !confirm(`Close ${label}, and end what runs in it?`)) return;
    const boxes = new Map([...this.#desk.screens.values()].map((screen) => [screen, screen.element.style.cssText]));
    const near = [...(tab?.panes ?? []), ...(workspace?.tabs?.map(({ focus }) => focus) ?? [])];
    const others = near.filter((id) => id !== pane.id).map((id) => ({ ...place, pane: id }));
    try {
      await this.#socket.act({ ...place, verb: "close" });
      await this.#until((listing) => !listing.find(place) && !listing.find(others[0])?.tab?.panes.includes(pane.id));
    } catch (error) {
      return notice(error);
    }
    if (location.hash !== key) return;
    go(others[0] ? href(others[0]) : "#/", { replace: true });
    for (const [screen, box] of phone.matches ? [] : boxes) {
      if (screen.element.isConnected && screen.element.style.cssText !== box) screen.fit();
    }
  }

  /** @param {(listing: Listing) => boolean} holds @returns {Promise<void>} */
  #until(holds) {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (!this.#listing || !holds(this.#listing)) return;
        this.#waiting.delete(check);
        resolve();
      };
      this.#waiting.add(check);
      setTimeout(() => this.#waiting.delete(check) && reject(new Error("The pane is not as expected.")), listedMs);
      check();
    });
  }
}
