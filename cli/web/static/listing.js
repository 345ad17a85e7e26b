// The overview, indexed by pane, and the addresses of the page's screens.

/** @import {Agent, Machine, Overview, Pane, Place, Tab, Workspace} from "./protocol.js" */

/**
 * All that is known of one pane. `key` is its address. `problem` says why the rest may be out of date.
 * @typedef {{key: string, place: Place, machine: Machine, pane: Pane, agent?: Agent, workspace?: Workspace, tab?: Tab,
 *   label: string, directory: string, problem: string}} Entry
 */

/** @param {Place} place */
export function href(place) {
  return `#/${encodeURIComponent(place.machine)}/${place.pane}`;
}

/** @param {Place} place */
export function changesHref(place) {
  return `${href(place)}/changes`;
}

/** What the address bar names. With no place that is the inbox. @returns {{place?: Place, changes?: boolean}} */
export function route() {
  const [, machine = "", pane, changes] = /^#\/([^/]*)\/(\d+)(\/changes)?$/.exec(location.hash) ?? [];
  try {
    return pane ? { place: { machine: decodeURIComponent(machine), pane: Number(pane) }, changes: Boolean(changes) } : {};
  } catch {
    return {};
  }
}

export class Listing {
  /** @type {Map<string, Entry>} */
  entries = new Map();
  /** In the order in which they need attention. @type {(Entry & {agent: Agent})[]} */
  agents = [];

  /** @param {Overview} overview @param {string} offline Why the page itself is, if it is. */
  constructor(overview, offline) {
    this.machines = overview.machines;
    this.offline = offline;
    for (const machine of overview.machines) {
      const workspaces = new Map(machine.workspaces.map((workspace) => [workspace.id, workspace]));
      const problem = offline ? "the page is offline." : machine.problem;
      for (const pane of machine.panes) {
        const place = { machine: machine.name, pane: pane.id };
        const workspace = workspaces.get(pane.workspace);
        const tab = workspace?.tabs?.find(({ panes }) => panes.includes(pane.id));
        const [label, directory] = [`%${pane.id} ${pane.name ?? pane.program}`, pane.cwd.split("/").at(-1) || pane.cwd];
        this.entries.set(href(place), { key: href(place), place, machine, pane, workspace, tab, label, directory, problem });
      }
    }
    for (const agent of overview.agents) {
      const entry = this.find(agent);
      if (entry) this.agents.push(Object.assign(entry, { agent, label: `%${agent.pane} ${entry.pane.name ?? agent.name}` }));
    }
    /** Those that can be answered now. */
    this.waiting = this.agents.filter(({ agent, problem }) => agent.section === "Waiting" && !problem);
    this.unread = this.agents.filter(({ agent, problem }) => agent.section === "Unread" && !problem);
  }

  /** @param {Place | undefined} place */
  find(place) {
    return place && this.entries.get(href(place));
  }
}
