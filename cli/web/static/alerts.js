// Tells of waiting agents outside the page: in the tab's title, and by notifications.

/** @import {Listing} from "./listing.js" */
import { byId } from "./dom.js";
import { go } from "./focus.js";

/** The waits that are known, with the notification of each. @type {Map<string, Notification | undefined> | undefined} */
let known;

/** Android has the class, but lets only a service worker use it. */
const supported = "Notification" in window && !/Android/.test(navigator.userAgent);

byId("notify").hidden = !supported || Notification.permission !== "default";
byId("notify").onclick = async () => {
  byId("notify").hidden = (await Notification.requestPermission()) !== "default";
};

/** @param {Listing} listing */
export function alertOf({ waiting, unread, offline }) {
  const news = waiting.length ? `${waiting[0]?.agent.name} is waiting` : "unread";
  const count = waiting.length || unread.length;
  document.title = `${offline ? "Offline · " : count ? `(${count}) ${news} · ` : ""}tty7`;
  if (offline) return;

  const now = new Map();
  for (const entry of waiting) {
    const { agent } = entry;
    const key = `${entry.key}@${agent.question?.id ?? agent.since}`;
    const inSight = document.hasFocus() && location.hash === entry.key;
    now.set(key, known?.get(key));
    if (!known || known.has(key) || inSight || !supported || Notification.permission !== "granted") continue;
    const body = agent.question?.text ?? agent.message;
    const notification = new Notification(`${agent.name} is waiting (${entry.pane.title})`, { body, tag: key });
    notification.onclick = () => {
      go(entry.key);
      focus();
    };
    now.set(key, notification);
  }
  for (const [key, notification] of known ?? []) {
    if (!now.has(key)) notification?.close();
  }
  known = now;
}
