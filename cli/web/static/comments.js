// The comments of one review. They are saved as they are typed, and go to the agent as one message.

/** @import {Entry} from "./listing.js" */
/** @import {Comment, Place} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { button, byId, composing, counted, make, notice, refill } from "./dom.js";
import { href } from "./listing.js";
import { stored } from "./stored.js";

/** By pane. @type {import("./stored.js").Stored<Comment[]>} */
const saved = stored("comments");

/** A comment belongs to a line's text as well as its number, so it is never shown at another line. @param {Omit<Comment, "text">} on */
function keyOf(on) {
  return JSON.stringify([on.path, on.line, on.removed, on.code]);
}

export class Comments {
  /** @type {Map<string, Comment>} */
  #all;
  /** @type {Map<string, HTMLElement>} */
  #editors = new Map();
  /** @type {Entry | undefined} */
  #entry;
  #listed = false;
  #sending = false;
  #socket;
  #place;

  /** @param {Socket} socket @param {Place} place */
  constructor(socket, place) {
    this.#socket = socket;
    this.#place = place;
    this.readOnly = socket.readOnly;
    this.#all = new Map(saved.get(href(place))?.map((comment) => [keyOf(comment), comment]));
  }

  /** The line's comment, if it has one. @param {Omit<Comment, "text">} on */
  editorsOf(on) {
    return this.#all.has(keyOf(on)) ? [this.#editor(on)] : [];
  }

  /** @param {Omit<Comment, "text">} on @param {Element} line */
  edit(on, line) {
    const editor = this.#editor(on);
    if (line.nextElementSibling !== editor) line.after(editor);
    editor.querySelector("textarea")?.focus();
  }

  /** @param {Entry | undefined} entry */
  show(entry) {
    this.#entry = entry;
    const all = [...this.#all];
    const agent = entry?.agent?.name;
    const list = () => {
      this.#listed = !this.#listed;
      this.show(this.#entry);
    };
    const rows = (this.#listed ? all : []).map(([key, comment]) =>
      make(
        "div",
        { className: "line" },
        make("span", { className: "branch" }, `${comment.path}:${comment.line}`),
        make("span", { className: "said" }, comment.text),
        button("Delete", () => this.#delete(key), { className: "quiet", value: key }),
      ),
    );
    const hint = all.length ? "" : "Press a line's number to comment on it.";
    const send = this.#sending ? "Sending…" : agent ? `Send to ${agent}` : "No agent to send to";
    byId("review").classList.toggle("commenting", all.length > 0);
    refill(byId("comments"), [
      make("div", { className: "queue" }, ...rows),
      make(
        "div",
        { className: "line" },
        button(counted(all.length, "comment"), list, {
          className: "quiet",
          hidden: !all.length,
          ariaExpanded: String(this.#listed),
        }),
        make("span", { className: "detail" }, hint),
        button(send, () => this.#send(), {
          id: "send-comments",
          className: "primary",
          hidden: !all.length,
          disabled: !agent || this.#sending,
        }),
      ),
    ]);
  }

  /** @param {Omit<Comment, "text">} on */
  #editor(on) {
    const key = keyOf(on);
    const known = this.#editors.get(key);
    if (known) return known;
    const label = `Comment on line ${on.line}`;
    const box = make("textarea", { rows: 1, placeholder: label, ariaLabel: label, value: this.#all.get(key)?.text ?? "" });
    box.oninput = () => {
      if (box.value.trim()) this.#all.set(key, { ...on, text: box.value });
      else this.#all.delete(key);
      this.#save();
    };
    box.onkeydown = (event) => {
      if (composing(event) || !(event.key === "Escape" || (event.key === "Enter" && (event.metaKey || event.ctrlKey)))) return;
      byId("diff").focus({ preventScroll: true });
      if (!this.#all.has(key)) this.#delete(key);
    };
    const editor = make(
      "div",
      { className: "comment line" },
      box,
      button("Delete", () => this.#delete(key), { className: "quiet" }),
    );
    this.#editors.set(key, editor);
    return editor;
  }

  /** @param {string} key */
  #delete(key) {
    this.#editors.get(key)?.remove();
    this.#editors.delete(key);
    this.#all.delete(key);
    this.#save();
  }

  #save() {
    saved.set(href(this.#place), this.#all.size ? [...this.#all.values()] : undefined);
    if (this.#entry && location.hash.startsWith(`${this.#entry.key}/`)) this.show(this.#entry);
  }

  async #send() {
    const sent = new Map(this.#all);
    const agent = this.#entry?.agent?.name;
    this.#sending = true;
    this.#save();
    try {
      await this.#socket.act({ ...this.#place, verb: "comment", comments: [...sent.values()] });
      // One that has been changed meanwhile stays.
      for (const [key, comment] of sent) if (this.#all.get(key) === comment) this.#delete(key);
      notice(`Sent ${counted(sent.size, "comment")} to ${agent}.`);
    } catch (error) {
      notice(error);
    }
    this.#sending = false;
    this.#save();
  }
}
