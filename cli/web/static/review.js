// Changes: the diff of a pane's checkout, whole or since the last look. What is on show is one tree, and
// stays so until the person asks for a newer one. Comments and the merge refer to that tree.

/** @import {Entry, Listing} from "./listing.js" */
/** @import {Changes, Place} from "./protocol.js" */
/** @import {Questions} from "./question.js" */
/** @import {Socket} from "./socket.js" */
import { Comments } from "./comments.js";
import { Composer } from "./composer.js";
import { Diff } from "./diff.js";
import { arrange, button, byId, counted, make, messageOf, refill } from "./dom.js";
import { href } from "./listing.js";
import { merge } from "./merge.js";
import { badgeOf, countsOf, nameOf } from "./parts.js";

/** Differs once the checkout may have changed. @param {Entry} entry */
function stampOf({ agent, pane }) {
  return JSON.stringify([agent?.status === "done" && agent.turn, pane.work?.added, pane.work?.removed]);
}

/**
 * `newer` says that the checkout is no longer the tree on show. `turn` is the agent's whose reply has been asked for.
 * @typedef {{place: Place, comments: Comments, composer: Composer, entry?: Entry, stamp?: string, loading?: boolean, newer?: boolean,
 *   changes?: Changes, diff?: Diff, turn?: number}} Open
 */

export class Review {
  /** @type {Open | undefined} */
  #open;
  #socket;
  #questions;

  /** @param {Socket} socket @param {Questions} questions */
  constructor(socket, questions) {
    this.#socket = socket;
    this.#questions = questions;
    byId("diff").onkeydown = ({ key, target, metaKey, ctrlKey }) => {
      const step = { n: 1, p: -1 }[key];
      if (step && !metaKey && !ctrlKey && !(target instanceof HTMLTextAreaElement)) this.#open?.diff?.step(step);
    };
    byId("files").addEventListener("click", () => byId("review").classList.remove("listing"));
  }

  close() {
    this.#open?.diff?.remove();
    this.#open = undefined;
    byId("review").hidden = byId("said").hidden = true;
  }

  /** @param {Listing} listing @param {Place} place */
  show(listing, place) {
    if (this.#open && href(this.#open.place) !== href(place)) this.close();
    if (!this.#open) byId("patch").replaceChildren(make("p", { className: "empty" }, "Loading…"));
    this.#open ??= { place, comments: new Comments(this.#socket, place), composer: new Composer(this.#socket, place) };
    const open = this.#open;
    const entry = listing.find(place);
    open.entry = entry;
    byId("review").hidden = false;
    this.#socket.show({ machine: "", workspace: "", panes: [] });
    if (entry && !entry.problem && !open.loading) {
      if (!open.stamp) this.#load(open, false);
      else if (open.stamp !== stampOf(entry)) this.#check(open);
    }
    if (!entry && !open.changes && listing.machines.some(({ name, listed }) => name === place.machine && listed))
      byId("patch").replaceChildren(make("p", { className: "empty" }, `%${place.pane} has closed.`));
    byId("review-question").hidden = !entry?.agent?.question;
    refill(byId("review-question"), entry ? this.#questions.draw(entry) : []);
    open.comments.show(entry);
    open.composer.show(entry);
    arrange(byId("review-box"), entry ? [open.composer.element] : []);
    this.#drawHeader();
  }

  /** Finds out whether there is a newer tree, and leaves the one on show. @param {Open} open */
  async #check(open) {
    open.stamp = open.entry && stampOf(open.entry);
    const result = await this.#socket.read({ ...open.place, what: "tree" }).catch(() => undefined);
    open.newer = Boolean(result?.changes && result.changes.tree !== open.changes?.tree);
    this.#drawHeader();
  }

  /** The agent's own account of its work heads the diff. @param {Open} open */
  async #readReply(open) {
    const agent = open.entry?.agent;
    if (agent?.status !== "done" || agent.turn === open.turn) return;
    open.turn = agent.turn;
    const reply = (await this.#socket.read({ ...open.place, what: "reply" }).catch(() => undefined))?.reply;
    if (open !== this.#open) return;
    byId("said").hidden = !reply?.text;
    byId("said").replaceChildren(make("b", {}, `${agent.name}'s last reply`), make("pre", {}, reply?.text ?? ""));
  }

  /** @param {Open} open @param {boolean} onlyNew */
  async #load(open, onlyNew) {
    this.#readReply(open);
    Object.assign(open, { loading: true, stamp: open.entry && stampOf(open.entry) });
    this.#drawHeader();
    const { changes, error } = await this.#socket
      .read({ ...open.place, what: "changes", onlyNew })
      .catch((error) => ({ error, changes: undefined }));
    if (open !== this.#open) return;
    open.diff?.remove();
    Object.assign(open, { loading: false, newer: false, changes, diff: undefined });
    if (changes) {
      const { files, notes } = changes;
      const read = async (/** @type {number} */ file, /** @type {number} */ from) =>
        (await this.#socket.read({ ...open.place, what: "lines", diff: changes.id, file, from })).lines ?? [];
      open.diff = new Diff(byId("diff"), files, open.comments, read);
      const none = files.length
        ? []
        : [make("p", { className: "empty" }, changes.onlyNew ? "Nothing is new since your last look." : "Nothing has changed.")];
      byId("patch").replaceChildren(
        ...notes.map((note) => make("p", { className: "warning" }, note)),
        ...none,
        open.diff.element,
      );
      byId("diff").scrollTop = 0;
      byId("files").replaceChildren(open.diff.index);
    } else byId("patch").replaceChildren(make("p", { className: "empty problem" }, messageOf(error)));
    this.#drawHeader();
  }

  #drawHeader() {
    const open = this.#open;
    if (!open) return;
    const { entry, changes, newer, loading = false } = open;
    const files = changes?.files ?? [];
    const total = (/** @type {"added" | "removed"} */ side) => files.reduce((sum, file) => sum + file[side], 0);
    const branches = [changes?.branch, changes?.target].filter(Boolean).join(" → ");
    const scope = (/** @type {string} */ id, /** @type {string} */ label, /** @type {boolean} */ onlyNew) =>
      button(label, () => this.#load(open, onlyNew), {
        id,
        ariaPressed: String(onlyNew === changes?.onlyNew),
        disabled: loading,
      });
    const start = () => entry && merge(this.#socket, entry, changes?.tree);
    refill(byId("review-header"), [
      make(
        "div",
        { className: "line" },
        make("a", { href: "#/", className: "back button", ariaLabel: "Inbox" }, "‹"),
        make(
          "a",
          { href: href(open.place), className: "title", title: "Open the pane" },
          nameOf(entry ? entry.pane.title : "Changes"),
        ),
        ...(entry ? [badgeOf(entry)] : []),
        make("span", { className: "branch" }, branches),
        make("span", { className: "detail" }),
      ),
      make(
        "div",
        { className: "line" },
        button(counted(files.length, "file"), () => byId("review").classList.toggle("listing"), {
          id: "list-files",
          className: "quiet",
        }),
        countsOf({ added: total("added"), removed: total("removed") }),
        make(
          "span",
          { className: "scopes", hidden: !changes?.looked },
          scope("all-changes", "All", false),
          scope("new-changes", "Since last look", true),
        ),
        button(newer ? "Show newer changes" : "Refresh", () => this.#load(open, Boolean(newer || changes?.onlyNew)), {
          id: "refresh",
          className: newer ? "newer" : "",
          disabled: loading,
        }),
        button("Merge…", start, { id: "open-merge", className: "changes primary", hidden: !changes?.mergeable || !entry }),
      ),
    ]);
  }
}
