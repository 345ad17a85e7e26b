// The sidebar: who needs you, which stays in sight, and below that each machine's workspaces.

/** @import {Arranging} from "./arranging.js" */
/** @import {Entry, Listing} from "./listing.js" */
/** @import {Machine, Workspace} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { button, byId, make, refill } from "./dom.js";
import { href, route } from "./listing.js";
import { badgeOf, branchOf, countsOf, nameOf, portsOf } from "./parts.js";

/** @param {Entry} entry @param {(Node | string)[]} children */
function link(entry, ...children) {
  const { place } = route();
  const ariaCurrent = place && href(place) === entry.key ? "page" : null;
  return make("a", { href: entry.key, className: "line", ariaCurrent }, ...children);
}

/** @param {Entry} entry */
function unreadMark(entry) {
  return make("span", { className: "dot unread", role: "img", ariaLabel: "unread", hidden: !entry.agent?.unread });
}

/** @param {Listing} listing @param {Socket} socket @param {Arranging} arranging */
export function drawSidebar(listing, socket, arranging) {
  const needy = [...listing.waiting, ...listing.unread];
  for (const count of document.querySelectorAll(".needy")) {
    count.textContent = needy.length ? String(needy.length) : "";
    count.classList.toggle("waiting", listing.waiting.length > 0);
  }
  byId("to-inbox").ariaCurrent = route().place ? null : "page";
  refill(
    byId("needs"),
    needy.map((entry) =>
      link(entry, nameOf(entry.pane.title), make("span", { className: "detail" }), unreadMark(entry), badgeOf(entry)),
    ),
  );

  /** @param {Machine} machine @param {Workspace} workspace @param {Entry[]} entries */
  const drawWorkspace = (machine, { id, name, nested, work }, entries) => {
    const line = (/** @type {Entry} */ entry) => {
      const detail = make(
        "span",
        { className: "detail", title: entry.pane.cwd },
        entry.directory === name ? "" : entry.directory,
      );
      // A worktree's first pane has the worktree's name, which is just above it.
      const label = entry.pane.name === name ? `%${entry.pane.id} ${entry.agent?.name ?? entry.pane.program}` : entry.label;
      return link(entry, nameOf(label), detail, unreadMark(entry), badgeOf(entry));
    };
    const newTab = () => arranging.create({ verb: "tab", machine: machine.name, workspace: id });
    const branch = branchOf(work?.branch === name ? undefined : work);
    const ports = entries.flatMap((entry) => portsOf(entry, socket));
    return make(
      "div",
      { className: nested ? "workspace worktree" : "workspace" },
      make("div", { className: "line" }, make("h3", {}, nameOf(name)), branch, countsOf(work), ...ports),
      ...(entries.length ? entries.map(line) : [button("New tab", newTab, { className: "changes quiet" })]),
    );
  };

  const byMachine = Map.groupBy(listing.entries.values(), ({ machine }) => machine);
  const sections = listing.machines.map((machine) => {
    const entries = Map.groupBy(byMachine.get(machine) ?? [], ({ pane }) => pane.workspace);
    /** @type {Workspace} */
    const runs = { id: "", name: "Runs" };
    const workspaces = entries.has("") ? [...machine.workspaces, runs] : machine.workspaces;
    const create = () => arranging.create({ verb: "workspace", machine: machine.name });
    const title = make("h2", {}, machine.name ? `On ${machine.label}` : "Workspaces");
    return make(
      "section",
      {},
      make("div", { className: "line" }, title, button("New workspace", create, { className: "new-workspace changes quiet" })),
      make("p", { className: "problem", hidden: !machine.problem }, machine.problem),
      ...workspaces.map((workspace) =>
        workspace.id || workspace === runs
          ? drawWorkspace(machine, workspace, entries.get(workspace.id) ?? [])
          : make("h3", { className: "repository" }, workspace.name),
      ),
    );
  });
  refill(byId("lists"), sections);
}
