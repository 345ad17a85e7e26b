// The message box, with the messages that the server has queued. Text is for whoever the box named when
// the writing began: an agent, the question that it had open, or else the program in the pane. If that
// one goes, the text stays as a draft and is sent nowhere else.

/** @import {Entry} from "./listing.js" */
/** @import {Place} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { Attachments } from "./attachments.js";
import { button, composing, make, notice, refill, touch } from "./dom.js";
import { href } from "./listing.js";
import { wantsLine } from "./question.js";
import { stored } from "./stored.js";

/**
 * With no agent it is the program in the pane. `menu` is a question with options, which may take a message as its answer.
 * @typedef {{agent?: string, question?: string, menu?: string}} Addressee
 */
/** @typedef {{text: string, to: Addressee}} Draft */

/** By pane. @type {import("./stored.js").Stored<Draft>} */
const drafts = stored("draft");

/** A question with options has its buttons, so the box stays free for a message. @param {Entry | undefined} entry @returns {Addressee} */
function addresseeOf(entry) {
  const { name, question } = entry?.agent ?? {};
  if (wantsLine(entry?.agent)) return { agent: name, question: question?.id };
  return { agent: name, menu: question?.options.length ? question.id : undefined };
}

export class Composer {
  box = make("textarea", { className: "message", rows: 1 });
  #send = make("button", { className: "send primary", type: "submit" }, "Send");
  #writeIn = button("Answer with this", () => this.#submit(this.#to.menu), { className: "write-in" });
  #queue = make("div", { className: "queue" });
  #warning = make("p", { className: "warning line", role: "alert" });
  #attachments;
  #form = make("form", { className: "changes" }, this.box, this.#writeIn, this.#send);
  element = make("div", { className: "composer" }, this.#queue, this.#warning, this.#form);
  /** @type {Entry | undefined} */
  #entry;
  /** @type {Addressee} */
  #to;
  #sending = false;
  #socket;
  #place;
  #typeLine;

  /** @param {Socket} socket @param {Place} place @param {(text: string) => boolean} [typeLine] Without it the box is only for an agent. */
  constructor(socket, place, typeLine) {
    this.#socket = socket;
    this.#place = place;
    this.#typeLine = typeLine;
    const draft = drafts.get(href(place));
    this.box.value = draft?.text ?? "";
    this.#to = draft?.to ?? {};
    this.box.oninput = this.box.onblur = () => this.#save();
    this.box.onkeydown = (event) => {
      // A phone's keyboard has no Shift+Enter, so there Enter starts a message's next line.
      const newLine = event.shiftKey || (touch.matches && this.#isMessage());
      if (event.key !== "Enter" || composing(event) || (newLine && !event.metaKey && !event.ctrlKey)) return;
      event.preventDefault();
      this.#submit();
    };
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.#attachments = new Attachments(href(place), () => this.#save());
    this.#form.prepend(this.#attachments.picker);
    this.#form.before(this.#attachments.element);
    this.#attachments.acceptOn(this.element);
  }

  /** The entry is missing once the pane has closed. @param {Entry | undefined} entry */
  show(entry) {
    this.#entry = entry;
    this.#draw();
  }

  #isMessage() {
    return Boolean(this.#to.agent && !this.#to.question);
  }

  /** Why the text cannot go to its addressee. */
  #obstacle() {
    const { agent, question } = this.#to;
    if (!this.#entry) return `%${this.#place.pane} has closed.`;
    if (this.#entry.problem) return "";
    if (agent && agent !== this.#entry.agent?.name) return `${agent} has exited.`;
    if (!agent && this.#entry.agent) return `${this.#entry.agent.name} has started here.`;
    return question && question !== this.#entry.agent?.question?.id ? "That question has gone." : "";
  }

  #save() {
    drafts.set(href(this.#place), this.box.value || this.#attachments.count ? { text: this.box.value, to: this.#to } : undefined);
    this.#draw();
  }

  #discard() {
    this.box.value = "";
    this.#attachments.clear();
    this.#to = addresseeOf(this.#entry);
    this.#save();
  }

  #draw() {
    const { box } = this;
    const now = addresseeOf(this.#entry);
    const empty = !box.value && !this.#attachments.count;
    // Someone with the caret in an agent's box may be about to write, so it does not become a shell's.
    if (empty && (now.agent || document.activeElement !== box)) this.#to = now;
    const { agent, question } = this.#to;
    const obstacle = empty && !agent ? "" : this.#obstacle();
    const asMessage = () => {
      this.#to = { agent: now.agent };
      this.#save();
    };
    refill(this.#warning, [
      make("span", {}, obstacle && `${obstacle}${empty ? "" : " Your draft is kept, and was not sent."}`),
      button(`Make it a message to ${now.agent}`, asMessage, { hidden: !now.agent }),
      button(empty ? "Dismiss" : "Discard", () => this.#discard()),
    ]);
    this.#warning.hidden = !obstacle;
    this.#form.hidden = !obstacle && !(this.#entry && (agent || this.#typeLine));
    this.#writeIn.hidden = !box.value || !this.#to.menu || this.#to.menu !== now.menu;
    this.#send.disabled = this.#writeIn.disabled = Boolean(obstacle) || this.#sending;
    const queues = this.#isMessage() && ["working", "waiting"].includes(this.#entry?.agent?.status ?? "");
    this.#send.textContent = this.#sending ? "Sending…" : queues ? "Queue" : "Send";
    box.readOnly = this.#sending;
    box.ariaLabel = box.placeholder = question ? `Answer ${agent}` : agent ? `Message ${agent}` : "Type a line";
    box.autocapitalize = this.#isMessage() ? "sentences" : "off";
    box.enterKeyHint = this.#isMessage() ? "enter" : "send";
    box.spellcheck = this.#attachments.allowed = this.#isMessage();
    this.element.classList.toggle("needed", Boolean(agent) || !empty || Boolean(this.#entry?.pane.messages));
    refill(this.#queue, this.#queued());
  }

  #queued() {
    return (this.#entry?.pane.messages ?? []).map(({ id, text, status, truncated, problem }) => {
      const cancel = () => this.#socket.act({ ...this.#place, verb: "cancel", message: id }).catch(notice);
      return make(
        "div",
        { className: `line ${status}` },
        make("span", { className: "badge", title: problem ?? "" }, status === "failed" ? "not delivered" : status),
        make("pre", {}, truncated ? `${text}…` : text),
        button(status === "failed" ? "Dismiss" : "Cancel", cancel, { className: "quiet changes", value: id }),
      );
    });
  }

  /** The text stays in the box until the server has it. @param {string} [question] */
  async #submit(question = this.#to.question) {
    const text = this.box.value;
    const { agent } = this.#to;
    if (this.#sending || this.#obstacle() || (this.#isMessage() && !text.trim() && !this.#attachments.count)) return;
    if (this.#entry?.problem) return notice(`Not sent: ${this.#entry.problem}`);
    if (!agent) return this.#typeLine?.(text) ? this.#discard() : undefined;
    this.#sending = true;
    this.#draw();
    try {
      if (question) await this.#socket.act({ ...this.#place, verb: "answer", question, text });
      else
        await this.#socket.act({
          ...this.#place,
          verb: "prompt",
          text,
          attachments: await this.#attachments.upload(this.#place),
        });
      this.box.value = "";
      this.#attachments.clear();
    } catch (error) {
      notice(error);
    }
    this.#sending = false;
    this.#save();
    this.#form.scrollIntoView({ block: "nearest" });
  }
}
