// The open pane with its tab's splits, and the controls around them.

/** @import {Entry, Listing} from "./listing.js" */
/** @import {Frame, Place, Tab, Tree} from "./protocol.js" */
/** @import {Questions} from "./question.js" */
/** @import {Socket} from "./socket.js" */
import { Composer } from "./composer.js";
import { byId, make, phone, refill } from "./dom.js";
import { go } from "./focus.js";
import { changesHref, href } from "./listing.js";
import { countsOf, nameOf } from "./parts.js";
import { Screen } from "./screen.js";
import { markSeen } from "./seen.js";

/** A part of the tab, in percent. @typedef {{left: number, top: number, width: number, height: number}} Box */
const whole = { left: 0, top: 0, width: 100, height: 100 };

/** @param {Tree} tree @param {Box} box @returns {[number, Box][]} */
function boxes({ Leaf, Split }, box) {
  if (!Split) return Leaf ? [[Leaf.pane, box]] : [];
  const [start, length] =
    Split.axis === "horizontal" ? /** @type {const} */ (["left", "width"]) : /** @type {const} */ (["top", "height"]);
  const first = box[length] * Split.ratio;
  return [
    ...boxes(Split.a, { ...box, [length]: first }),
    ...boxes(Split.b, { ...box, [start]: box[start] + first, [length]: box[length] - first }),
  ];
}

export class Desk {
  /** By address. @type {Map<string, Screen>} */
  screens = new Map();
  /** The pane that has the keys. There is none once it has closed. @type {{screen: Screen, entry: Entry} | undefined} */
  open;
  /** What was last known of the pane in the address bar. @type {Entry | undefined} */
  #last;
  /** @type {{key: string, composer: Composer} | undefined} */
  #box;
  /** The pane that the person was last in, by tab. @type {Map<string, number>} */
  #lastIn = new Map();
  #socket;
  #questions;

  /** @param {Socket} socket @param {Questions} questions */
  constructor(socket, questions) {
    this.#socket = socket;
    this.#questions = questions;
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.screens.get(href(frame))?.draw(frame);
  }

  close() {
    this.#keepOnly([]);
    this.#box?.composer.element.remove();
    this.open = this.#last = this.#box = undefined;
    byId("desk").hidden = true;
  }

  /** @param {Listing} listing @param {Place} place */
  show(listing, place) {
    const entry = listing.find(place);
    const moved = this.#last?.key !== href(place);
    if (entry || moved) this.#last = entry;
    const machine = listing.machines.find(({ name }) => name === place.machine);
    const workspace = machine?.workspaces.find(({ id }) => id === this.#last?.pane.workspace);
    const tab = entry ? entry.tab : workspace?.tabs?.find(({ id }) => id === this.#last?.tab?.id);
    const layout = new Map(tab && !phone.matches ? boxes(tab.root, whole) : [[place.pane, whole]]);
    const shown = [...layout.keys()].flatMap((pane) => listing.find({ ...place, pane }) ?? []);

    byId("desk").hidden = false;
    this.#keepOnly(shown.map(({ key }) => key));
    for (const other of shown) {
      const screen = this.#screen(other.place);
      for (const [side, percent] of Object.entries(layout.get(other.pane.id) ?? whole))
        screen.element.style.setProperty(side, `${percent}%`);
      screen.element.classList.toggle("current", other === entry && layout.size > 1);
      screen.describe(other);
      markSeen(this.#socket, other);
    }
    this.open = entry && { entry, screen: this.#screen(place) };
    if (entry && tab) this.#lastIn.set(tab.id, place.pane);
    // A page that is out of sight needs no frames, and has read nothing.
    const panes = document.hidden ? [] : shown.map(({ pane }) => pane.id);
    this.#socket.show({ machine: place.machine, workspace: workspace?.id ?? "", panes });

    byId("workspace").textContent = [machine?.label, workspace?.name ?? (entry ? "Runs" : "")].filter(Boolean).join(" · ");
    byId("gone").hidden = Boolean(entry);
    byId("gone").textContent = machine?.listed ? `%${place.pane} has closed. Choose a pane to type in.` : "Connecting…";
    this.#drawTabs(listing, place, workspace?.tabs ?? []);
    this.#drawControls(entry);
    if (machine?.listed) this.#composer(place).show(entry);
    else this.#dropComposer();
    if (moved) byId("tabs").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Place} place */
  #screen(place) {
    let screen = this.screens.get(href(place));
    if (!screen) {
      screen = new Screen(this.#socket, place, this.#socket.readOnly);
      screen.field.addEventListener("focus", () => this.open?.screen === screen || go(href(place), { replace: true }));
      byId("panes").append(screen.element);
      this.screens.set(href(place), screen);
    }
    return screen;
  }

  /** @param {Place} place */
  #composer(place) {
    if (this.#box?.key !== href(place)) {
      // Several lines are pasted, so that a shell runs them as one. One line is keys, which is what vim expects.
      const typeLine = (/** @type {string} */ text) => {
        const screen = this.open?.screen;
        screen?.armCtrl(false);
        return Boolean(
          (!text || screen?.type(text.includes("\n") ? { paste: text } : { text })) && screen?.type({ key: "enter" }),
        );
      };
      this.#dropComposer();
      this.#box = { key: href(place), composer: new Composer(this.#socket, place, typeLine) };
      byId("bar").append(this.#box.composer.element);
    }
    return this.#box.composer;
  }

  #dropComposer() {
    this.#box?.composer.element.remove();
    this.#box = undefined;
  }

  /** @param {string[]} keys */
  #keepOnly(keys) {
    for (const [key, screen] of this.screens) {
      if (keys.includes(key)) continue;
      screen.remove();
      this.screens.delete(key);
    }
  }

  /** A phone shows one pane at a time, so there each pane of a split is listed. @param {Listing} listing @param {Place} place @param {Tab[]} tabs */
  #drawTabs(listing, place, tabs) {
    const alone = (/** @type {number} */ pane) => ({
      id: "",
      label: listing.find({ ...place, pane })?.label,
      panes: [pane],
      focus: pane,
    });
    const listed = tabs.flatMap((tab) => (phone.matches && tab.panes.length > 1 ? tab.panes.map(alone) : [tab]));
    const links = (listed.length ? listed : [alone(place.pane)]).map(({ id, label, panes, focus }) => {
      const pane = panes.find((pane) => pane === this.#lastIn.get(id)) ?? focus;
      const first = listing.agents.find(({ agent }) => agent.machine === place.machine && panes.includes(agent.pane));
      const status = first && !first.problem && first.agent.status;
      const dot = status ? [make("span", { className: `dot ${status}`, role: "img", ariaLabel: status })] : [];
      const ariaCurrent = panes.includes(place.pane) ? "page" : null;
      return make("a", { href: href({ ...place, pane }), ariaCurrent }, ...dot, nameOf(label || `%${pane}`));
    });
    refill(byId("tabs"), links);
  }

  /** @param {Entry | undefined} entry */
  #drawControls(entry) {
    const { pane, agent } = entry ?? {};
    byId("actions").hidden = byId("keys").hidden = !entry;
    byId("show-changes").hidden = !pane?.work;
    byId("show-reply").hidden = !agent;
    byId("resume").hidden = !pane?.resumable || Boolean(agent) || !pane.live;
    byId("start").hidden = !pane?.stopped;
    for (const id of ["new-tab", "split-right", "split-down"]) byId(id).hidden = !pane?.workspace;
    byId("question").hidden = !agent?.question;
    byId("enter").toggleAttribute("disabled", Boolean(entry && agent?.question && !this.#questions.ready(entry)));
    if (!entry) return;
    refill(byId("question"), this.#questions.draw(entry));
    byId("show-changes").setAttribute("href", changesHref(entry.place));
    refill(byId("show-changes"), [new Text("Changes "), countsOf(entry.pane.work)]);
  }
}
