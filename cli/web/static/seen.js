// Tells the server that a finished turn has been on show, so that no window or page has it as unread.

/** @import {Entry} from "./listing.js" */
/** @import {Socket} from "./socket.js" */

/** The turns whose news is on its way. @type {Set<string>} */
const telling = new Set();

/** @param {Socket} socket @param {Entry} entry */
export async function markSeen(socket, { key, place, agent, problem }) {
  const turn = `${key}@${agent?.turn}`;
  if (!agent?.unread || problem || document.hidden || socket.readOnly || telling.has(turn)) return;
  telling.add(turn);
  // After a failure it stays unread, which is the truth, and the next drawing tries again.
  await socket.act({ ...place, verb: "seen", turn: agent.turn }).catch(() => undefined);
  telling.delete(turn);
}
