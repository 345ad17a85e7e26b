// Tells of waiting agents outside the page: in the tab's title, and by notifications.

/** @import {Overview} from "./protocol.js" */
import { byId } from "./dom.js";
import { href, whereIs } from "./overview.js";

/** The waits that are known, with the notification of each. @type {Map<string, Notification | undefined> | undefined} */
let known;

/** Android has the class, but lets only a service worker use it. */
const supported = "Notification" in window && !/Android/.test(navigator.userAgent);

byId("notify").hidden = !supported || Notification.permission !== "default";
byId("notify").onclick = async () => {
  byId("notify").hidden = (await Notification.requestPermission()) !== "default";
};

/** @param {Overview} overview @param {boolean} offline */
export function alertOf(overview, offline) {
  const waiting = overview.agents.filter(({ status }) => status === "waiting");
  const count = waiting.length ? `(${waiting.length}) ${waiting[0]?.name} is waiting · ` : "";
  document.title = `${offline ? "Offline · " : count}tty7`;

  const now = new Map();
  for (const agent of waiting) {
    const key = `${href(agent)}@${agent.since}`;
    const inSight = document.hasFocus() && location.hash === href(agent);
    now.set(key, known?.get(key));
    if (!known || known.has(key) || inSight || !supported || Notification.permission !== "granted") continue;
    const notification = new Notification(`${agent.name} is waiting (${whereIs(overview, agent)})`, {
      body: agent.message,
      tag: key,
    });
    notification.onclick = () => {
      location.hash = href(agent);
      focus();
    };
    now.set(key, notification);
  }
  for (const [key, notification] of known ?? []) {
    if (!now.has(key)) notification?.close();
  }
  known = now;
}
