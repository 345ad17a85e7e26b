// Starts the page, decides from the address bar and the overview what is on show, and wires the buttons.

/** @import {Action, Overview, Place, Update, Verb} from "./protocol.js" */
import { alertOf } from "./alerts.js";
import { Composer } from "./composer.js";
import { Desk } from "./desk.js";
import { byId, notice, phone } from "./dom.js";
import { currentPlace, drawOverview, href, paneLabel } from "./overview.js";
import { Socket } from "./socket.js";

/** The overview says in minutes how long each agent has been as it is. */
const ageMs = 60_000;
const catchUpMs = 3000;

/** @type {Overview | undefined} */
let overview;
/** The last that came, which is `overview` unless the timer `catchingUp` runs. @type {Overview | undefined} */
let latest;
let catchingUp = 0;
let offline = "";
/** A pane that this page has made, to go to once it is listed. @type {{place: Place, beside?: number} | undefined} */
let made;

const socket = new Socket(receive, (problem) => {
  offline = problem;
  draw();
});
const desk = new Desk(socket);
const composer = new Composer(socket, desk);

/** @param {Update} update */
function receive(update) {
  if (update.hello) {
    desk.readOnly = update.hello.readOnly;
    document.body.classList.toggle("read-only", desk.readOnly);
    byId("read-only").hidden = !desk.readOnly;
  }
  if (update.hello && overview) {
    clearTimeout(catchingUp);
    catchingUp = setTimeout(accept, catchUpMs);
  }
  latest = update.overview ?? latest;
  if (update.overview && (!catchingUp || caughtUp())) accept();
  for (const frame of update.frames ?? []) desk.draw(frame);
}

/** Whether a new connection has learnt all that is on show. Until then its overviews would empty the page. */
function caughtUp() {
  const workspace = desk.open?.pane.workspace;
  return overview?.machines.every(({ name, listed }) => {
    const machine = latest?.machines.find((other) => other.name === name);
    return !listed || (machine?.listed && machine.workspaces.every(({ id, tabs }) => tabs || id !== workspace));
  });
}

function accept() {
  clearTimeout(catchingUp);
  catchingUp = 0;
  overview = latest;
  draw();
}

/** @param {Place | undefined} place */
function find(place) {
  const machine = overview?.machines.find(({ name }) => name === place?.machine);
  return { machine, pane: machine?.panes.find(({ id }) => id === place?.pane) };
}

function draw() {
  const arrived = made && find(made.place).pane ? made : undefined;
  if (arrived) {
    made = undefined;
    history.pushState(null, "", href(arrived.place));
  }
  const { machine, pane } = find(currentPlace());
  const problem = offline || (machine?.problem ? `Offline. ${machine.problem}` : "");
  byId("offline").textContent = problem;
  byId("offline").hidden = !problem;
  if (!overview) return;
  document.body.classList.toggle("open", Boolean(pane));
  drawOverview(overview);
  alertOf(overview, Boolean(offline));
  if (machine && pane) {
    desk.show(overview, machine, pane);
    composer.draw();
  } else {
    // The pane has closed. Go to one that was beside it, or else to any of its workspace.
    const others = machine?.panes.filter(({ workspace }) => workspace && workspace === desk.open?.pane.workspace) ?? [];
    const next = others.find(({ id }) => desk.screens.has(href({ machine: machine?.name ?? "", pane: id }))) ?? others[0];
    if (machine?.listed) location.replace(next ? href({ machine: machine.name, pane: next.id }) : "#/");
    if (!next) desk.close();
  }
  // A new pane has no size that anyone chose, and the one that was split has lost half its box.
  for (const screen of arrived ? desk.screens.values() : []) {
    if ([arrived?.place.pane, arrived?.beside].includes(screen.place.pane)) screen.fit();
  }
}

/** @param {Action} action */
async function act(action) {
  const result = await socket.act(action).catch(notice);
  if (!result?.pane) return;
  made = { place: { machine: action.machine, pane: result.pane }, beside: action.pane };
  draw();
}

/** @param {string} id @param {(open: NonNullable<Desk["open"]>) => void} handler */
function onClick(id, handler) {
  byId(id).addEventListener("click", () => desk.open && handler(desk.open));
}

onClick("new-tab", ({ screen, pane }) => act({ verb: "tab", machine: screen.place.machine, workspace: pane.workspace }));
onClick("start", ({ screen, pane }) => act({ verb: "start", machine: screen.place.machine, workspace: pane.workspace }));
onClick("split-right", ({ screen }) => act({ verb: "right", ...screen.place }));
onClick("split-down", ({ screen }) => act({ verb: "down", ...screen.place }));
onClick("resume", ({ screen }) => act({ verb: "resume", ...screen.place }));
onClick("close", ({ screen, pane, agent }) => {
  if (!pane.live || confirm(`Close ${paneLabel(pane, agent)}, and end what runs in it?`)) act({ verb: "close", ...screen.place });
});
onClick("fit", (open) => {
  for (const screen of desk.screens.values()) screen.fit();
  if (!phone.matches) open.screen.field.focus();
});
onClick("show-reply", async ({ screen, agent }) => {
  const reply = (await socket.read({ what: "reply", ...screen.place }).catch(notice))?.reply;
  if (!reply) return;
  byId("reply-title").textContent = `${agent?.name}'s last reply${reply.truncated ? " (cut short)" : ""}`;
  byId("reply-text").textContent = reply.text;
  /** @type {HTMLDialogElement} */ (byId("reply")).showModal();
});
byId("copy-reply").onclick = () => navigator.clipboard.writeText(byId("reply-text").textContent ?? "").catch(notice);
onClick("ctrl", ({ screen }) => {
  byId("ctrl").ariaPressed = String(byId("ctrl").ariaPressed !== "true");
  screen.field.focus({ preventScroll: true });
});

document.addEventListener("click", ({ target }) => {
  const more = byId("more");
  more.ariaExpanded = String(target === more && more.ariaExpanded !== "true");
  if (!(target instanceof HTMLButtonElement)) return;
  const { key, verb, machine = "", workspace } = target.dataset;
  if (key) desk.open?.screen.type({ key });
  if (verb) act({ verb: /** @type {Verb} */ (verb), machine, workspace });
});
// Pressing one of the keys must not take the focus, or a phone would put its keyboard away.
for (const keys of document.querySelectorAll(".keys")) keys.addEventListener("mousedown", (event) => event.preventDefault());
// iOS lays its keyboard over the page instead of making that shorter.
visualViewport?.addEventListener("resize", () => {
  if (visualViewport?.scale !== 1) return;
  document.body.style.height = `${visualViewport.height}px`;
  scrollTo(0, 0);
});

addEventListener("hashchange", draw);
phone.addEventListener("change", draw);
document.addEventListener("visibilitychange", draw);
setInterval(draw, ageMs);
