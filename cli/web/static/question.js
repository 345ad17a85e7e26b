// An agent's question, with a button for each answer. An answer names its question, and the server
// types it only if that one is still open. What is left to the page is that no click meant for one
// question lands on the next.

/** @import {Entry, Listing} from "./listing.js" */
/** @import {Agent} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { button, make, notice } from "./dom.js";

/** When a question goes, another may take its place under the pointer. Buttons rest for longer than a second tap takes. */
const restMs = 700;

/** @param {Entry} entry */
function keyOf({ key, agent }) {
  return agent?.question ? `${key}?${agent.question.id}` : "";
}

/** Whether the agent's question has no buttons, and is answered with a line of text. @param {Agent | undefined} agent */
export function wantsLine(agent) {
  return agent?.question?.options.length === 0 && !agent.yesNo;
}

export class Questions {
  /** The open ones, each with the label of the answer that is on its way. @type {Map<string, string>} */
  #open = new Map();
  #resting = 0;
  #socket;
  #redraw;

  /** @param {Socket} socket @param {() => void} redraw */
  constructor(socket, redraw) {
    this.#socket = socket;
    this.#redraw = redraw;
  }

  /** @param {Listing} listing */
  note(listing) {
    const before = this.#open;
    this.#open = new Map(listing.agents.map((entry) => [keyOf(entry), before.get(keyOf(entry)) ?? ""]));
    this.#open.delete("");
    if ([...before.keys()].some((key) => !this.#open.has(key))) this.rest();
  }

  rest() {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = 0;
      this.#redraw();
    }, restMs);
  }

  /** Whether the question on show can be answered now. @param {Entry} entry */
  ready(entry) {
    return !this.#resting && !entry.problem && !this.#open.get(keyOf(entry));
  }

  /** Gives the question no second answer while the first is on its way. @param {Entry} entry @param {string} label @param {Promise<unknown>} sent */
  async #pending(entry, label, sent) {
    const mark = (/** @type {string} */ label) => {
      if (this.#open.has(keyOf(entry))) this.#open.set(keyOf(entry), label);
      this.#redraw();
    };
    mark(label);
    await sent.catch(notice);
    this.rest();
    mark("");
  }

  /** Enter in the row of keys is an answer too, if a question is open. @param {Entry} entry @param {() => boolean} type */
  enter(entry, type) {
    if (this.ready(entry) && type()) this.#pending(entry, "Enter", this.#socket.taken());
  }

  /** @param {Entry} entry */
  draw(entry) {
    const { agent, place } = entry;
    if (!agent?.question) return [];
    const { id, text, options } = agent.question;
    const answers = options.map(({ n, label }) => [`${n}. ${label}`, String(n)]);
    if (!options.length && agent.yesNo) answers.push(["Yes", "yes"], ["No", "no"]);
    const buttons = answers.map(([label = "", choice]) => {
      const send = () => this.#pending(entry, label, this.#socket.act({ ...place, verb: "answer", question: id, choice }));
      const pending = this.#open.get(keyOf(entry)) === label;
      const properties = {
        className: /^(\d+\. )?Yes$/.test(label) ? "primary" : "",
        disabled: !this.ready(entry),
        ariaBusy: String(pending),
        value: keyOf(entry),
      };
      return button(pending ? `${label} …` : label, send, properties);
    });
    return [
      make("pre", { className: "question-text" }, text || `${agent.name} is waiting for an answer.`),
      make("div", { className: "answers changes" }, ...buttons),
    ];
  }
}
