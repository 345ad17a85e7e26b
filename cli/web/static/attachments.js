// The files of a message that is being written: pasted, dropped or picked.

/** @import {Place} from "./protocol.js" */
import { button, make, notice, refill } from "./dom.js";
import { request } from "./secret.js";

/** As for `tty7 prompt --attach`. */
const maxBytes = 100 << 20;

/** By pane, so that files stay with a draft while another pane is open. @type {Map<string, File[]>} */
const chosen = new Map();

export class Attachments {
  element = make("div", { className: "attachments" });
  #input = make("input", { type: "file", multiple: true, hidden: true });
  picker = make(
    "span",
    { className: "attach" },
    button("+", () => this.#input.click(), { ariaLabel: "Attach a file", title: "Attach a file" }),
    this.#input,
  );
  /** @type {File[]} */
  #files = [];
  #key;
  #changed = () => {};

  /** @param {string} key @param {() => void} changed */
  constructor(key, changed) {
    this.#key = key;
    this.#set(chosen.get(key) ?? []);
    this.#changed = changed;
    this.#input.onchange = () => {
      this.#add([...(this.#input.files ?? [])]);
      this.#input.value = "";
    };
  }

  get count() {
    return this.#files.length;
  }

  /** @param {boolean} allowed */
  set allowed(allowed) {
    this.picker.hidden = !allowed;
  }

  /** @param {HTMLElement} target */
  acceptOn(target) {
    const take = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
      if (!data?.files.length) return;
      event.preventDefault();
      this.#add([...data.files]);
    };
    target.addEventListener("paste", (event) => take(event, event.clipboardData));
    target.addEventListener("drop", (event) => take(event, event.dataTransfer));
  }

  clear() {
    this.#set([]);
  }

  /** Copies the files to the pane's machine. @param {Place} place @returns {Promise<object[]>} */
  async upload({ machine, pane }) {
    const made = [];
    for (const file of this.#files) {
      const query = new URLSearchParams({ machine, pane: String(pane), name: file.name });
      const answer = await request(`/upload?${query}`, { method: "POST", body: file });
      if (!answer.ok) throw new Error(`Cannot attach ${file.name}: ${await answer.text()}`);
      made.push(await answer.json());
    }
    return made;
  }

  /** @param {File[]} files */
  #add(files) {
    const large = files.find(({ size }) => size > maxBytes);
    if (this.picker.hidden) notice("Only a message to an agent can have files.");
    else if (large) notice(`${large.name} is over 100 MiB.`);
    else this.#set([...this.#files, ...files]);
  }

  /** @param {File[]} files */
  #set(files) {
    this.#files = files;
    chosen.set(this.#key, files);
    const without = (/** @type {File} */ file) => () => this.#set(files.filter((other) => other !== file));
    refill(
      this.element,
      files.map((file) => button(`${file.name} ×`, without(file), { ariaLabel: `Remove ${file.name}` })),
    );
    this.#changed();
  }
}
