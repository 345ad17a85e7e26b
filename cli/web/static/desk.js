// The open pane with its tab's splits, and the controls around them.

/** @import {Agent, Frame, Machine, Overview, Pane, Place, Tree, Workspace} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { byId, make, phone, refill } from "./dom.js";
import { href, paneLabel } from "./overview.js";
import { Screen } from "./screen.js";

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
  /** By href. @type {Map<string, Screen>} */
  screens = new Map();
  /** @type {{screen: Screen, pane: Pane, agent: Agent | undefined} | undefined} */
  open;
  readOnly = false;
  #socket;

  /** @param {Socket} socket */
  constructor(socket) {
    this.#socket = socket;
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.screens.get(href(frame))?.draw(frame);
  }

  close() {
    this.#keepOnly([]);
    this.open = undefined;
    byId("desk").hidden = true;
    this.#socket.show({ machine: "", workspace: "", panes: [] });
  }

  /** @param {Overview} overview @param {Machine} machine @param {Pane} pane */
  show(overview, machine, pane) {
    const at = (/** @type {number} */ id) => ({ machine: machine.name, pane: id });
    const agents = overview.agents.filter((agent) => agent.machine === machine.name);
    const agentIn = (/** @type {number[]} */ ...panes) => agents.find((agent) => panes.includes(agent.pane));
    const workspace = machine.workspaces.find(({ id }) => id === pane.workspace);
    const tab = workspace?.tabs?.find(({ panes }) => panes.includes(pane.id));
    const layout = new Map(tab && !phone.matches ? boxes(tab.root, whole) : [[pane.id, whole]]);
    const before = this.open?.screen;

    byId("desk").hidden = false;
    this.#keepOnly([...layout.keys()].map((id) => href(at(id))));
    for (const row of machine.panes) {
      const box = layout.get(row.id);
      if (!box) continue;
      const screen = this.#screen(at(row.id));
      for (const [side, percent] of Object.entries(box)) screen.element.style.setProperty(side, `${percent}%`);
      screen.element.classList.toggle("current", row === pane && layout.size > 1);
      screen.describe(row, agentIn(row.id));
      if (row === pane) this.open = { screen, pane, agent: agentIn(pane.id) };
    }
    // A page that is out of sight needs no frames.
    this.#socket.show({ machine: machine.name, workspace: pane.workspace, panes: document.hidden ? [] : [...layout.keys()] });

    byId("workspace").textContent = [machine.name, workspace?.name ?? "Runs"].filter(Boolean).join(" · ");
    drawTabs(machine, workspace, pane, agentIn);
    drawControls(pane, agentIn(pane.id));
    const screen = this.open?.screen;
    if (screen === before) return;
    byId("tabs").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // On a phone the focus would bring up the keyboard, over what the user came to read.
    if (!phone.matches && !screen?.element.contains(document.activeElement)) screen?.field.focus({ preventScroll: true });
  }

  /** @param {Place} place */
  #screen(place) {
    let screen = this.screens.get(href(place));
    if (!screen) {
      screen = new Screen(this.#socket, place, this.readOnly);
      screen.element.addEventListener("focusin", () => location.replace(href(place)));
      byId("panes").append(screen.element);
      this.screens.set(href(place), screen);
    }
    return screen;
  }

  /** @param {string[]} keys */
  #keepOnly(keys) {
    for (const [key, screen] of this.screens) {
      if (keys.includes(key)) continue;
      screen.remove();
      this.screens.delete(key);
    }
  }
}

/**
 * A phone shows one pane at a time, so there each pane of a split is listed.
 * @param {Machine} machine
 * @param {Workspace | undefined} workspace
 * @param {Pane} current
 * @param {(...panes: number[]) => Agent | undefined} agentIn
 */
function drawTabs(machine, workspace, current, agentIn) {
  const alone = (/** @type {Pane} */ pane) => ({ label: paneLabel(pane, agentIn(pane.id)), panes: [pane.id], focus: pane.id });
  const tabs = (workspace?.tabs ?? [alone(current)]).flatMap((tab) =>
    phone.matches && tab.panes.length > 1 ? machine.panes.filter(({ id }) => tab.panes.includes(id)).map(alone) : [tab],
  );
  const links = tabs.map(({ label, panes, focus }) => {
    const here = panes.includes(current.id);
    const agent = agentIn(...panes);
    const to = href({ machine: machine.name, pane: here ? current.id : focus });
    const dot = agent ? [make("span", { className: `dot ${agent.status}`, role: "img", ariaLabel: agent.state })] : [];
    return make("a", { href: to, ariaCurrent: here ? "page" : null }, ...dot, label || `%${focus}`);
  });
  refill(byId("tabs"), links);
}

/** @param {Pane} pane @param {Agent | undefined} agent */
function drawControls(pane, agent) {
  byId("show-reply").hidden = !agent;
  byId("resume").hidden = !pane.resumable || Boolean(agent) || !pane.live;
  byId("start").hidden = !pane.stopped;
  for (const id of ["new-tab", "split-right", "split-down"]) byId(id).hidden = !pane.workspace;
  byId("question").hidden = agent?.status !== "waiting";
  byId("question-text").textContent = agent?.message || `${agent?.name} is waiting for an answer.`;
}
