// The form that starts an agent on a task, in a worktree of its own.

/** @import {Listing} from "./listing.js" */
/** @import {Socket} from "./socket.js" */
import { byId, composing, dialogById, make, messageOf, notice } from "./dom.js";
import { route } from "./listing.js";
import { stored } from "./stored.js";

/** What was last chosen, and the text of a task that has not been started. @type {import("./stored.js").Stored<string>} */
const last = stored("task", { shared: true });

const form = /** @type {HTMLFormElement} */ (byId("task-form"));
const start = /** @type {HTMLButtonElement} */ (byId("task-start"));

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {Socket} socket @param {Listing} listing */
export function newTask(socket, listing) {
  const fail = (/** @type {unknown} */ error) => {
    byId("task-problem").textContent = messageOf(error);
    if (!dialogById("task").open) notice(error);
  };
  const offer = async () => {
    const machine = field("machine").value;
    const { place } = route();
    const pane = place?.machine === machine ? place.pane : 0;
    field("repository").value = "";
    const { repositories = [], agents = [] } = (await socket.read({ what: "choices", machine, pane }).catch(fail))?.choices ?? {};
    const before = last.get(`repository ${machine}`);
    byId("repositories").replaceChildren(...repositories.map((path) => make("option", { value: path })));
    field("agent").replaceChildren(...agents.map((name) => make("option", { selected: name === last.get("agent") }, name)));
    field("repository").value ||= (pane ? (repositories[0] ?? before) : (before ?? repositories[0])) ?? "";
  };
  const machines = listing.machines.map(({ name }) =>
    make("option", { value: name, selected: name === route().place?.machine }, name || "This machine"),
  );
  field("machine").replaceChildren(...machines);
  field("machine").onchange = offer;
  field("text").value = last.get("text") ?? "";
  field("text").oninput = () => last.set("text", field("text").value);
  byId("task-machine").hidden = machines.length < 2;
  byId("task-problem").textContent = "";
  form.onkeydown = (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && !composing(event)) start.click();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [machine, text] = [field("machine").value, field("text").value];
    const task = { repo: field("repository").value, agent: field("agent").value, text };
    start.disabled = true;
    try {
      await socket.act({ machine, verb: "task", task });
      last.set("text", undefined);
      last.set("agent", task.agent);
      last.set(`repository ${machine}`, task.repo);
      dialogById("task").close();
      notice(`Started ${task.agent}.`);
    } catch (error) {
      fail(error);
    }
    start.disabled = false;
  };
  dialogById("task").showModal();
  offer();
}
