// Starts the page, draws the screen that the address bar names, and wires the buttons.

/** @import {Overview, Update} from "./protocol.js" */
import { alertOf } from "./alerts.js";
import { Arranging } from "./arranging.js";
import { Desk } from "./desk.js";
import { byId, copy, dialogById, mac, notice, once, phone } from "./dom.js";
import { go, manageFocus } from "./focus.js";
import { Inbox } from "./inbox.js";
import { Listing, route } from "./listing.js";
import { adoptNativeSelection } from "./mouse.js";
import { newPicker } from "./picker.js";
import { Questions } from "./question.js";
import { Review } from "./review.js";
import { drawSidebar } from "./sidebar.js";
import { Socket } from "./socket.js";
import { newTask } from "./task.js";

/** The inbox says in minutes how long each agent has been as it is. */
const ageMs = 60_000;
const catchUpMs = 3000;

/** @type {Overview | undefined} */
let overview;
/** The last that came, which is `overview` unless the timer `catchingUp` runs. @type {Overview | undefined} */
let latest;
let catchingUp = 0;
let offline = "";
/** @type {Listing | undefined} */
let listing;
/** The address that the page was loaded with is the person's choice too, though its pane comes later. */
let arriving = location.hash;

const socket = new Socket(receive, (problem) => {
  offline = problem;
  draw();
});
const questions = new Questions(socket, draw);
const desk = new Desk(socket, questions);
const inbox = new Inbox(socket, questions, draw);
const review = new Review(socket, questions);
const arranging = new Arranging(socket, desk);
const openPicker = newPicker(socket, () => listing);

/** @param {Update} update */
function receive(update) {
  if (update.hello) {
    document.body.classList.toggle("read-only", socket.readOnly);
    byId("read-only").hidden = !socket.readOnly;
  }
  if (update.hello && overview) {
    clearTimeout(catchingUp);
    catchingUp = setTimeout(accept, catchUpMs);
  }
  latest = update.overview ?? latest;
  if (update.overview && (!catchingUp || caughtUp())) accept();
  for (const frame of update.frames ?? []) {
    desk.draw(frame);
    inbox.draw(frame);
  }
}

/** Whether a new connection has learnt all that is on show. Until then its overviews would empty the page. */
function caughtUp() {
  const workspace = desk.open?.entry.pane.workspace;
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
  if (arriving !== location.hash || !listing?.find(route().place)) return;
  arriving = "";
  if (document.activeElement === document.body) go(location.hash);
}

/** Returns the element that takes the keys on this screen. */
function draw() {
  const { place, changes } = route();
  const machine = overview?.machines.find(({ name }) => name === (place?.machine ?? ""));
  const problem = offline || (machine?.problem ? `Offline. ${machine.problem}` : "");
  byId("offline").textContent = problem;
  byId("offline").hidden = !problem;
  if (!overview) return undefined;
  listing = new Listing(overview, offline);
  document.body.dataset.screen = changes ? "review" : place ? "desk" : "inbox";
  byId("inbox").hidden = Boolean(place);
  questions.note(listing);
  arranging.note(listing);
  drawSidebar(listing, socket, arranging);
  alertOf(listing);
  if (place) inbox.close();
  if (!place || changes) desk.close();
  if (!changes) review.close();
  if (!place) inbox.show(listing);
  else if (changes) review.show(listing, place);
  else desk.show(listing, place);
  return changes ? byId("diff") : place ? desk.open?.screen.field : byId("inbox");
}

/** @param {string} id @param {(open: NonNullable<Desk["open"]>) => unknown} handler */
function onClick(id, handler) {
  byId(id).onclick = once(() => desk.open && handler(desk.open));
}

onClick("new-tab", ({ entry }) =>
  arranging.create({ verb: "tab", machine: entry.place.machine, workspace: entry.pane.workspace }),
);
onClick("split-right", ({ entry }) => arranging.create({ verb: "right", ...entry.place }));
onClick("split-down", ({ entry }) => arranging.create({ verb: "down", ...entry.place }));
onClick("close", ({ entry }) => arranging.close(entry));
onClick("start", ({ entry }) => socket.act({ verb: "start", ...entry.place, workspace: entry.pane.workspace }).catch(notice));
onClick("resume", ({ entry }) => socket.act({ verb: "resume", ...entry.place }).catch(notice));
onClick("fit", () => {
  for (const screen of desk.screens.values()) screen.fit();
});
onClick("show-reply", async ({ entry }) => {
  const reply = (await socket.read({ what: "reply", ...entry.place }).catch(notice))?.reply;
  if (!reply) return;
  byId("reply-title").textContent = `${entry.agent?.name}'s last reply${reply.truncated ? " (cut short)" : ""}`;
  byId("reply-text").textContent = reply.text;
  dialogById("reply").showModal();
  dialogById("reply").scrollTop = 0;
});
byId("copy-reply").onclick = () => copy(byId("reply-text").textContent ?? "");
byId("home").onclick = () => byId("frame").scrollTo(0, 0);
byId("find").onclick = openPicker;
byId("find-key").textContent = mac ? "⌘K" : "Ctrl+Shift+F";
byId("new-task").onclick = () => listing && newTask(socket, listing);

byId("keys").onclick = ({ target }) => {
  if (!desk.open || !(target instanceof HTMLButtonElement)) return;
  const { screen, entry } = desk.open;
  const type = () => {
    if (!screen.type({ key: target.value })) return false;
    target.ariaBusy = "true";
    socket.taken().then(() => target.removeAttribute("aria-busy"));
    return true;
  };
  if (target.id === "ctrl") screen.armCtrl();
  else if (target.id === "enter" && entry.agent?.question) questions.enter(entry, type);
  else type();
};
document.addEventListener("click", ({ target }) => {
  const more = byId("more");
  more.ariaExpanded = String(target === more && more.ariaExpanded !== "true");
  if (target instanceof HTMLElement && target.matches(".dismiss, #picker")) target.closest("dialog")?.close();
});
document.addEventListener("selectionchange", () => {
  for (const { picture } of desk.screens.values()) adoptNativeSelection(picture);
});
addEventListener(
  "keydown",
  (event) => {
    const { key, code, metaKey, ctrlKey, shiftKey, target } = event;
    const typing = target instanceof HTMLElement && target.matches("textarea, input, select");
    if (!((metaKey && key === "k") || (ctrlKey && shiftKey && code === "KeyF") || (key === "/" && !typing))) return;
    event.preventDefault();
    event.stopPropagation();
    openPicker();
  },
  { capture: true },
);
// A file that is dropped beside the message box would otherwise replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(
    kind,
    (event) => event instanceof DragEvent && event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}
// iOS lays its keyboard over the page instead of making that shorter.
visualViewport?.addEventListener("resize", () => {
  if (visualViewport?.scale !== 1) return;
  document.body.style.height = `${visualViewport.height}px`;
  scrollTo(0, 0);
});

manageFocus(draw);
phone.addEventListener("change", draw);
document.addEventListener("visibilitychange", draw);
setInterval(draw, ageMs);
