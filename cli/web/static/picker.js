// Finds a pane by a few letters of its name, branch, directory or task. The server ranks them, as for the window.

/** @import {Entry, Listing} from "./listing.js" */
/** @import {Socket} from "./socket.js" */
import { byId, composing, dialogById, make, notice, refill } from "./dom.js";
import { go } from "./focus.js";
import { badgeOf, branchOf, countsOf, nameOf } from "./parts.js";

/** @param {Socket} socket @param {() => Listing | undefined} listing @returns {() => void} Opens it. */
export function newPicker(socket, listing) {
  const dialog = dialogById("picker");
  const field = /** @type {HTMLInputElement} */ (byId("query"));
  /** @type {Entry[]} */
  let found = [];
  let chosen = 0;
  /** Settles once the list is that of the text in the field. @type {Promise<void> | undefined} */
  let searching;

  /** One search is out at a time, so a slow link gets no queue of them. */
  async function search() {
    for (let text; text !== field.value; ) {
      text = field.value;
      const places = (await socket.read({ what: "find", text }).catch(notice))?.found ?? [];
      [found, chosen] = [places.flatMap((place) => listing()?.find(place) ?? []), 0];
      draw();
    }
    searching = undefined;
  }

  /** @param {Entry} entry */
  function choose(entry) {
    dialog.close();
    go(entry.key);
  }

  function draw() {
    const rows = found.map((entry, i) => {
      const { pane, machine, workspace } = entry;
      const where = [machine.label, workspace?.name, pane.work?.task ?? pane.cwd].filter(Boolean).join(" · ");
      return make(
        "div",
        { id: `found-${i}`, role: "option", ariaSelected: String(i === chosen), onclick: () => choose(entry) },
        make("div", { className: "line" }, nameOf(entry.label), branchOf(pane.work), countsOf(pane.work), badgeOf(entry)),
        make("div", { className: "detail" }, where),
      );
    });
    refill(byId("found"), rows.length ? rows : [make("p", { className: "empty" }, "Nothing matches.")]);
    field.setAttribute("aria-activedescendant", `found-${chosen}`);
    document.getElementById(`found-${chosen}`)?.scrollIntoView({ block: "nearest" });
  }

  field.oninput = () => {
    searching ??= search();
  };
  field.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (composing(event) || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    await searching;
    const entry = found[chosen];
    if (!entry || !dialog.open) return;
    if (!step) return choose(entry);
    chosen = (chosen + step + found.length) % found.length;
    draw();
  };
  return () => {
    if (document.querySelector("dialog[open]")) return;
    field.value = "";
    byId("found").replaceChildren();
    dialog.showModal();
    searching ??= search();
  };
}
