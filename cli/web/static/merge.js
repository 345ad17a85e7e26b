// The dialog that merges a worktree. It names a tree, and the server refuses if the files are no longer that.

/** @import {Entry} from "./listing.js" */
/** @import {Socket} from "./socket.js" */
import { pathOf } from "./diff.js";
import { byId, dialogById, make, messageOf, notice, once } from "./dom.js";
import { go } from "./focus.js";
import { countsOf } from "./parts.js";

/** @param {Socket} socket @param {Entry} entry @param {string} [reviewed] The tree on show. Without one it is the tree that the dialog lists. */
export async function merge(socket, { place, agent }, reviewed) {
  const changes = (await socket.read({ ...place, what: "tree" }).catch(notice))?.changes;
  const dialog = dialogById("merge");
  if (!changes || dialog.open) return;
  const form = /** @type {HTMLFormElement} */ (byId("merge-form"));
  const outdated = Boolean(reviewed && reviewed !== changes.tree);
  const draw = (/** @type {{busy?: boolean, problem?: string, resolvable?: boolean}} */ { busy, problem = "", resolvable }) => {
    byId("merge-problem").textContent = problem;
    byId("merge-start").textContent = busy ? "Merging…" : "Merge";
    byId("merge-start").toggleAttribute("disabled", Boolean(busy) || outdated);
    byId("merge-resolve").hidden = !resolvable || !agent;
  };
  const start = async (/** @type {boolean} */ resolve) => {
    const fields = new FormData(form);
    const how = {
      path: changes.path,
      tree: changes.tree,
      method: String(fields.get("method")),
      remove: fields.has("remove"),
      resolve,
    };
    draw({ busy: true });
    const { merged } = await socket
      .act({ ...place, verb: "merge", text: String(fields.get("message")), merge: how })
      .catch((error) => ({ merged: { problem: messageOf(error), resolvable: false, summary: "" } }));
    // A check may take minutes, and the dialog may be closed, or be another worktree's, by the end.
    const mine = dialog.open && form.onsubmit === submit;
    if (merged?.problem) return mine ? draw(merged) : notice(merged.problem);
    notice(merged?.summary);
    if (!mine) return;
    dialog.close();
    go("#/");
  };
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    start(false);
  };
  form.reset();
  form.onsubmit = submit;
  byId("merge-resolve").onclick = once(() => start(true));
  byId("merge-title").textContent = `Merge ${changes.branch} into ${changes.target}`;
  const rows = changes.files.map((file) => make("div", { className: "line" }, pathOf(file.path), countsOf(file)));
  byId("merge-files").replaceChildren(...rows);
  draw({ problem: outdated ? "The files have changed since this diff was made. Look at the newer changes first." : "" });
  dialog.showModal();
}
