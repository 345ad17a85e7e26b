// The first screen: a card for each agent, those that need an answer first. One card at a time can be
// opened, to read the agent's reply or watch its screen, and to write to it.

/** @import {Entry, Listing} from "./listing.js" */
/** @import {Agent, Frame, Place} from "./protocol.js" */
/** @import {Questions} from "./question.js" */
/** @import {Socket} from "./socket.js" */
import { Composer } from "./composer.js";
import { arrange, button, byId, counted, make, messageOf, refill } from "./dom.js";
import { changesHref, href } from "./listing.js";
import { merge } from "./merge.js";
import { ageOf, badgeOf, branchOf, countsOf, nameOf, portsOf, standingOf } from "./parts.js";
import { wantsLine } from "./question.js";
import { Screen } from "./screen.js";
import { markSeen } from "./seen.js";

/** The server's sections in their order, and one for panes whose agent left messages behind. */
const headings = { Waiting: "Needs you", Undelivered: "Not delivered", Unread: "Unread", Working: "Working", Other: "Others" };

/** @param {Entry} entry */
function groupOf({ agent }) {
  return agent?.section ?? "Undelivered";
}

/** What an open card shows below its summary. */
class Preview {
  #reply = make("pre", { className: "reply" });
  #body = make("div", { className: "body" });
  /** The turn whose reply has been asked for. */
  #turn = -1;
  /** Set when the reply cannot be had, and the screen is shown instead. */
  #noReply = false;
  /** @type {Screen | undefined} */
  screen;
  #socket;
  #place;

  /** @param {Socket} socket @param {Place} place */
  constructor(socket, place) {
    this.#socket = socket;
    this.#place = place;
    this.composer = new Composer(socket, place);
    this.element = make("div", { className: "preview" }, this.#body, this.composer.element);
  }

  /** @param {Entry | undefined} entry */
  show(entry) {
    this.composer.show(entry);
    const done = entry?.agent?.status === "done" ? entry.agent : undefined;
    if (done && done.turn !== this.#turn && !document.hidden && !entry?.problem) this.#read(done, () => this.show(entry));
    if (entry && (!done || this.#noReply)) {
      this.screen ??= new Screen(this.#socket, this.#place, true);
      this.screen.describe(entry);
      markSeen(this.#socket, entry);
    } else this.close();
    arrange(this.#body, this.screen ? [this.screen.element] : done ? [this.#reply] : []);
    const watched = this.screen && !document.hidden;
    this.#socket.show({ machine: this.#place.machine, workspace: "", panes: watched ? [this.#place.pane] : [] });
  }

  close() {
    this.screen?.remove();
    this.screen = undefined;
  }

  /** @param {Agent} agent @param {() => void} redraw */
  async #read(agent, redraw) {
    [this.#turn, this.#noReply] = [agent.turn, false];
    this.#reply.textContent = agent.message;
    try {
      const { reply } = await this.#socket.read({ ...this.#place, what: "reply" });
      if (this.#turn === agent.turn) this.#reply.textContent = `${reply?.text}${reply?.truncated ? "\n… (cut short)" : ""}`;
    } catch (error) {
      this.#reply.textContent = messageOf(error);
      this.#noReply = this.#turn === agent.turn;
      if (this.element.isConnected) redraw();
    }
  }
}

export class Inbox {
  /** @type {Map<string, {element: HTMLElement, summary: HTMLElement}>} */
  #cards = new Map();
  #headings = new Map(Object.entries(headings).map(([group, text]) => [group, make("h2", {}, text)]));
  /** An open card keeps its place, though it has been read or its agent has gone. @type {{entry: Entry, group: string, at: number, preview: Preview} | undefined} */
  #open;
  #socket;
  #questions;
  #redraw;

  /** @param {Socket} socket @param {Questions} questions @param {() => void} redraw */
  constructor(socket, questions, redraw) {
    this.#socket = socket;
    this.#questions = questions;
    this.#redraw = redraw;
  }

  /** @param {Frame} frame */
  draw(frame) {
    if (this.#open?.entry.key === href(frame)) this.#open.preview.screen?.draw(frame);
  }

  close() {
    this.#open?.preview.close();
    this.#open?.preview.element.remove();
    this.#open = undefined;
  }

  /** @param {Listing} listing */
  show(listing) {
    const open = this.#open;
    const undelivered = [...listing.entries.values()].filter(({ agent, pane }) => !agent && pane.messages);
    /** @type {Map<string, Entry[]>} */
    const groups = Map.groupBy(
      [...listing.agents, ...undelivered].filter(({ key }) => key !== open?.entry.key),
      groupOf,
    );
    const now = listing.find(open?.entry.place);
    if (open)
      groups.set(open.group, (groups.get(open.group) ?? []).toSpliced(open.at, 0, now ?? { ...open.entry, agent: undefined }));

    const cards = new Map();
    const children = [...this.#headings].flatMap(([group, heading]) => {
      const elements = (groups.get(group) ?? []).map((entry, at) => {
        const card = this.#cards.get(entry.key) ?? { element: make("article"), summary: make("div", { className: "summary" }) };
        const isOpen = entry.key === open?.entry.key;
        card.element.className = `card agent ${groupOf(entry).toLowerCase()}`;
        card.element.dataset.agent = entry.key;
        refill(card.summary, this.#summary(entry, isOpen, at));
        arrange(card.element, open && isOpen ? [card.summary, open.preview.element] : [card.summary]);
        cards.set(entry.key, card);
        return card.element;
      });
      return elements.length ? [heading, ...elements] : [];
    });
    this.#cards = cards;
    arrange(byId("cards"), children);
    byId("calm").hidden =
      Boolean(listing.offline || undelivered.length) ||
      listing.agents.some(({ agent, problem }) => problem || (agent.section !== "Other" && agent.section !== "Working")) ||
      Boolean(open);
    byId("calm").textContent = listing.agents.length
      ? "Nobody needs you."
      : "No agent is running. Start one with New task, or in any pane.";
    if (open) open.preview.show(now);
    else this.#socket.show({ machine: "", workspace: "", panes: [] });
  }

  /** @param {Entry} entry @param {number} at @param {boolean} toWrite */
  #toggle(entry, at, toWrite) {
    const wasOpen = this.#open?.entry.key === entry.key;
    this.close();
    if (!wasOpen) this.#open = { entry, group: groupOf(entry), at, preview: new Preview(this.#socket, entry.place) };
    // The cards move, so another question's buttons may now be under the pointer.
    this.#questions.rest();
    this.#redraw();
    this.#open?.preview.element.scrollIntoView({ block: "nearest" });
    if (toWrite) this.#open?.preview.composer.box.focus();
  }

  /** @param {Entry} entry @param {boolean} isOpen @param {number} at */
  #summary(entry, isOpen, at) {
    const { agent, pane, place, workspace } = entry;
    const title = entry.pane.title;
    const where = [agent?.name, entry.machine.label, workspace?.name !== title && workspace?.name, `%${pane.id}`].filter(Boolean);
    const mergeable = pane.work?.mergeable && !entry.problem && !["working", "waiting"].includes(agent?.status ?? "");
    const queued = pane.messages?.filter(({ status }) => status === "queued").length;
    const failed = (pane.messages?.length ?? 0) - (queued ?? 0);
    const toggle = (/** @type {boolean} */ toWrite) => () => this.#toggle(entry, at, toWrite);
    const look = isOpen ? "Close" : agent?.status === "done" ? "Read" : "Preview";
    return [
      make(
        "div",
        { className: "line" },
        make("a", { href: entry.key, className: "title" }, nameOf(title)),
        make("span", { className: "detail" }, where.join(" · ")),
        ageOf(agent?.since ?? 0),
        badgeOf(entry),
      ),
      make("p", { className: "task", hidden: !pane.work?.task }, pane.work?.task ?? ""),
      make("p", { className: "problem", hidden: !entry.machine.problem }, entry.machine.problem),
      make("p", { className: "said", hidden: isOpen || !agent?.message || Boolean(agent.question) }, agent?.message ?? ""),
      make("div", { className: "question", hidden: !agent?.question }, ...this.#questions.draw(entry)),
      make(
        "div",
        { className: "line tools" },
        button(look, toggle(false), { className: "look quiet", ariaExpanded: String(isOpen) }),
        button(wantsLine(agent) ? "Answer" : "Message", toggle(true), { className: "write quiet changes", hidden: isOpen }),
        make(
          "a",
          { href: changesHref(place), className: "review button quiet", hidden: !pane.work },
          "Changes ",
          countsOf(pane.work),
        ),
        button("Merge…", () => merge(this.#socket, entry), { className: "merge quiet changes", hidden: !mergeable }),
        make("span", { className: "detail" }),
        make("span", { className: "badge", hidden: !queued || isOpen }, `${counted(queued ?? 0, "message")} queued`),
        make("span", { className: "badge failed", hidden: !failed || isOpen }, `${failed} not delivered`),
        standingOf(pane.work),
        ...portsOf(entry, this.#socket),
        branchOf(pane.work?.branch === title ? undefined : pane.work),
      ),
    ];
  }
}
