// The first screen, which is the sidebar once a pane is open: who needs you, and then all the rest.

/** @import {Agent, Machine, Overview, Pane, Place} from "./protocol.js" */
import { byId, make, refill } from "./dom.js";

/** A place's link, which is also its key. @param {Place} place */
export function href(place) {
  return `#/${encodeURIComponent(place.machine)}/${place.pane}`;
}

/** The place in the address bar. @returns {Place | undefined} */
export function currentPlace() {
  const [, machine, pane] = /^#\/([^/]*)\/(\d+)$/.exec(location.hash) ?? [];
  try {
    return pane ? { machine: decodeURIComponent(machine ?? ""), pane: Number(pane) } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Pane} pane @param {Agent | undefined} agent */
export function paneLabel(pane, agent) {
  return `%${pane.id} ${pane.name ?? agent?.name ?? pane.program}`;
}

/** @param {Pane} pane @param {Agent | undefined} agent */
export function paneState(pane, agent) {
  if (agent) return badge(agent);
  const ended = pane.stopped ? "stopped" : `exited ${pane.exitCode ?? ""}`;
  return make("span", { className: "badge", hidden: pane.live }, pane.live ? "" : ended);
}

/** @param {Pane} pane */
export function directoryOf(pane) {
  return pane.cwd.split("/").at(-1) || pane.cwd;
}

/** @param {Agent} agent */
function badge(agent) {
  return make("span", { className: `badge ${agent.status}` }, agent.state);
}

/** Says where an agent works: its machine, workspace and pane. @param {Overview} overview @param {Agent} agent */
export function whereIs(overview, agent) {
  const machine = overview.machines.find(({ name }) => name === agent.machine);
  const pane = machine?.panes.find(({ id }) => id === agent.pane);
  const workspace = machine?.workspaces.find(({ id }) => id === pane?.workspace);
  return [agent.machine, workspace?.name, `%${pane?.name ?? agent.pane}`].filter(Boolean).join(" · ");
}

/** @param {number} since */
function age(since) {
  const minutes = Math.floor((Date.now() - since) / 60_000);
  if (minutes < 1 || !since) return "";
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}

/** @param {Place} place @param {string} className @param {(Node | string)[]} children */
function link(place, className, ...children) {
  const to = href(place);
  return make("a", { href: to, className, ariaCurrent: to === location.hash ? "page" : null }, ...children);
}

/** main.js handles its clicks. @param {string} label @param {Record<string, string>} action */
function button(label, action) {
  const element = make("button", { type: "button", className: "changes quiet" }, label);
  Object.assign(element.dataset, action);
  return element;
}

/** @param {Overview} overview */
export function drawOverview(overview) {
  const card = (/** @type {Agent} */ agent) =>
    link(
      agent,
      `card agent ${agent.status}`,
      make(
        "div",
        { className: "line" },
        make("b", {}, agent.name),
        make("span", { className: "detail" }, whereIs(overview, agent)),
        badge(agent),
      ),
      make("div", { className: "line" }, make("p", {}, agent.message), make("time", {}, age(agent.since))),
    );
  const waiting = overview.agents.filter(({ status }) => status === "waiting");
  const others = overview.agents.filter(({ status }) => status !== "waiting");
  const agents = new Map(overview.agents.map((agent) => [href(agent), agent]));
  const calm = make("p", { className: "empty" }, "No agent is waiting for you.");
  refill(byId("lists"), [
    make(
      "section",
      { id: "waiting" },
      make("h2", {}, "Needs you"),
      make("div", { className: "cards" }, ...(waiting.length ? waiting.map(card) : [calm])),
    ),
    make(
      "section",
      { hidden: !others.length },
      make("h2", {}, "Agents"),
      make("div", { className: "cards" }, ...others.map(card)),
    ),
    ...overview.machines.map((machine) => drawMachine(machine, agents)),
  ]);
}

/** @param {Machine} machine @param {Map<string, Agent>} agents */
function drawMachine(machine, agents) {
  const panesOf = Map.groupBy(machine.panes, (pane) => pane.workspace);
  const line = (/** @type {Pane} */ pane) => {
    const place = { machine: machine.name, pane: pane.id };
    const agent = agents.get(href(place));
    const directory = make("span", { className: "detail", title: pane.cwd }, directoryOf(pane));
    return link(place, "line", make("span", { className: "label" }, paneLabel(pane, agent)), directory, paneState(pane, agent));
  };
  const workspaces = panesOf.has("") ? [...machine.workspaces, { id: "", name: "Runs" }] : machine.workspaces;
  const cards = workspaces.map(({ id, name }) => {
    const lines = panesOf.get(id)?.map(line) ?? [button("New tab", { verb: "tab", machine: machine.name, workspace: id })];
    return make("div", { className: "card workspace" }, make("h3", {}, name), ...lines);
  });
  const title = make("h2", {}, machine.name ? `On ${machine.name}` : "Workspaces");
  return make(
    "section",
    {},
    make("div", { className: "line" }, title, button("New workspace", { verb: "workspace", machine: machine.name })),
    make("p", { className: "problem", hidden: !machine.problem }, machine.problem),
    make("div", { className: "cards" }, ...cards),
  );
}
