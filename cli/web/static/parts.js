// The small pieces that rows, cards and headers share.

/** @import {Entry} from "./listing.js" */
/** @import {Place, Work} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { button, counted, make, notice } from "./dom.js";

/** Names that begin alike differ at their ends, so this many characters there are never cut. */
const keptEnd = 10;
const graphemes = new Intl.Segmenter();

/** A name that loses its middle when there is no room. @param {string} name */
export function nameOf(name) {
  const letters = /^[ -~]*$/.test(name) ? [...name] : Array.from(graphemes.segment(name), ({ segment }) => segment);
  const end = letters.length > 2 * keptEnd ? letters.splice(-keptEnd).join("") : "";
  return make("span", { className: "name", title: name }, make("span", {}, letters.join("")), end);
}

/** @param {Entry} entry */
export function badgeOf({ pane, agent, problem }) {
  if (problem) return make("span", { className: "badge", title: problem }, "offline");
  if (agent) return make("span", { className: `badge ${agent.status}` }, agent.state);
  const ended = pane.stopped ? (pane.resumable ? "resumable" : "stopped") : `exited ${pane.exitCode ?? ""}`;
  return make("span", { className: "badge", hidden: pane.live }, pane.live ? "" : ended);
}

/** @param {{added: number, removed: number} | undefined} counts */
export function countsOf(counts) {
  const { added = 0, removed = 0 } = counts ?? {};
  const parts = added + removed ? [make("ins", {}, `+${added}`), " ", make("del", {}, `−${removed}`)] : [];
  return make("span", { className: "counts", hidden: !parts.length }, ...parts);
}

/** @param {Work | undefined} work */
export function branchOf(work) {
  return make("span", { className: "branch", hidden: !work?.branch, title: "Branch" }, work?.branch ?? "");
}

/** @param {number} since */
export function ageOf(since) {
  const minutes = Math.floor((Date.now() - since) / 60_000);
  const age =
    minutes < 120 ? `${minutes} min` : minutes < 2880 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
  return make("time", {}, minutes < 1 || !since ? "" : age);
}

/** How a worktree stands against its target. @param {Work | undefined} work */
export function standingOf(work) {
  const text = work?.merged ? "merged" : work?.conflicts ? counted(work.conflicts, "conflict") : "";
  return make("span", { className: `badge ${work?.merged ? "done" : "failed"}`, hidden: !text }, text);
}

/** Opens an address that is local to a far pane, through a forward. @param {Socket} socket @param {Place} place @param {URL} address */
export async function openFar(socket, place, address) {
  const port = Number(address.port || (address.protocol === "https:" ? 443 : 80));
  const url = (await socket.act({ ...place, verb: "forward", port }).catch(notice))?.url;
  if (!url) return;
  address.host = new URL(url).host;
  open(address, "_blank", "noreferrer");
  notice(`Port ${port} of ${place.machine} is at ${address.origin}`);
}

/** A link to each port that the pane listens on. @param {Entry} entry @param {Socket} socket */
export function portsOf({ place, pane }, socket) {
  return (pane.ports ?? []).map((port) => {
    const href = `http://localhost:${port}/`;
    if (!place.machine) return make("a", { className: "port", href, target: "_blank", rel: "noreferrer" }, `:${port}`);
    const title = `Forward port ${port} from ${place.machine}`;
    return button(`:${port}`, () => openFar(socket, place, new URL(href)), {
      className: "port",
      title,
      disabled: socket.readOnly,
    });
  });
}
