// One pane on show: its live rows or, while scrolled back, a still picture of its history.

/** @import {Agent, Frame, History, Input, Pane, Place, ScreenState} from "./protocol.js" */
/** @import {Socket} from "./socket.js" */
import { byId, make, notice, phone, refill } from "./dom.js";
import { listenToKeyboard } from "./keyboard.js";
import { listenToMouse } from "./mouse.js";
import { directoryOf, paneLabel, paneState } from "./overview.js";
import { drawRow, selectedText } from "./rows.js";

/** Type shrinks to show a whole screen, but no further than can be read. Sizes are in pixels. */
const largestFont = 14;
const phoneFont = 12;
const smallestFont = 11;
/** screen.css has the same figures. */
const lineHeight = 1.25;
const padding = 8;

export class Screen {
  element = make("section", { className: "pane", tabIndex: -1 });
  scroller = make("div", { className: "scroller", tabIndex: -1 });
  field = make("textarea", { className: "field", autocapitalize: "off", autocomplete: "off", spellcheck: false, rows: 1 });
  #header = make("header");
  #live = make("div", { className: "rows" });
  #past = make("div", { className: "rows", hidden: true });
  #toLive = make("button", { className: "to-live primary", type: "button", hidden: true }, "Back to live ↓");
  #ruler = make("span", { className: "ruler", ariaHidden: "true" }, "0".repeat(10));
  #resizes = new ResizeObserver(() => this.#scale());
  /** @type {ScreenState | undefined} */
  #state;
  /** What is left to read of the history on show. @type {Omit<History, "rows"> | undefined} */
  #history;
  #reading = false;
  /** Whether new output keeps the end in view. */
  #following = true;
  /** @type {[Pane, Agent | undefined] | undefined} */
  #facts;
  /** Input that came before the first frame, whose modes it needs. @type {Input[]} */
  #early = [];
  #socket;

  /** @param {Socket} socket @param {Place} place @param {boolean} readOnly */
  constructor(socket, place, readOnly) {
    this.#socket = socket;
    this.place = place;
    this.field.readOnly = readOnly;
    this.field.setAttribute("autocorrect", "off");
    this.field.ariaLabel = `Terminal of pane %${place.pane}. Shift+F6 leaves it.`;
    this.element.ariaLabel = `Pane %${place.pane}`;
    this.element.dataset.pane = String(place.pane);
    this.scroller.append(this.#past, this.#live);
    this.element.append(this.#header, this.scroller, this.field, this.#toLive, this.#ruler);
    this.#toLive.onclick = () => this.#showLive();
    this.scroller.onscroll = () => this.#scrolled();
    this.#resizes.observe(this.element);
    listenToKeyboard(this);
    listenToMouse(this);
  }

  remove() {
    this.#resizes.disconnect();
    this.element.remove();
  }

  /** @param {Pane} pane @param {Agent | undefined} agent */
  describe(pane, agent) {
    this.#facts = [pane, agent];
    const state = this.#state;
    refill(this.#header, [
      make("b", {}, paneLabel(pane, agent)),
      paneState(pane, agent),
      make("span", { className: "detail", title: pane.cwd }, state?.problem || state?.title || directoryOf(pane)),
      make("span", { className: "size" }, state?.cols ? `${state.cols}×${state.rows}` : ""),
    ]);
  }

  /** @param {Frame} frame */
  draw(frame) {
    const rows = this.#live.children;
    const { state } = frame;
    if (state) {
      this.#state = state;
      while (rows.length > state.rows) this.#live.lastChild?.remove();
      while (rows.length < state.rows) this.#live.append(drawRow({}));
      this.element.dataset.caret = ["block", "underline", "bar"][Math.max(0, (state.shape - 1) >> 1)];
      this.element.classList.toggle("reversed", state.modes.ReverseVideo);
      if (this.#facts) this.describe(...this.#facts);
      this.#scale();
      for (const input of this.#early.splice(0)) this.type(input);
    }
    for (const [y, row] of Object.entries(frame.rows)) rows[Number(y)]?.replaceWith(drawRow(row));
    hideBlankEnd(this.#live);
    this.#follow();
  }

  /** Reports whether the input was sent. @param {Input} input */
  type(input) {
    if (this.field.readOnly) return false;
    if (!this.#state) return this.#early.push(input) > 0;
    const ctrl = byId("ctrl");
    const key = "key" in input ? input.key : "text" in input && input.text.length === 1 && input.text;
    const held = key && ctrl.ariaPressed === "true";
    if (held) ctrl.ariaPressed = "false";
    if (!("mouse" in input)) this.#showLive();
    return this.#socket.type({ ...this.place, input: { ...(held ? { key: `C-${key}` } : input), modes: this.#state.modes } });
  }

  selectedText() {
    return selectedText(this.#history ? this.#past : this.#live);
  }

  /** Which mouse events the program gets. */
  mouseMode() {
    return this.#history || this.field.readOnly ? 0 : (this.#state?.modes.Mouse ?? 0);
  }

  /** A full-screen program has no history, and the wheel is its arrow keys. */
  takesArrows() {
    return !this.#history && !this.field.readOnly && Boolean(this.#state?.modes.AltScreen);
  }

  /** @param {{clientX: number, clientY: number}} point */
  cellAt(point) {
    const box = this.#live.getBoundingClientRect();
    const font = Number.parseFloat(this.scroller.style.fontSize);
    const within = (/** @type {number} */ at, count = 1) => Math.max(0, Math.min(Math.floor(at), count - 1));
    return {
      col: within((point.clientX - box.left) / (font * this.#aspect()), this.#state?.cols),
      row: within((point.clientY - box.top) / Math.floor(font * lineHeight), this.#state?.rows),
    };
  }

  /** Gives the pane the size that fills its box. Nothing else on the page resizes one. */
  fit() {
    const font = phone.matches ? phoneFont : largestFont;
    const { width, height } = this.#room();
    const size = { cols: Math.floor(width / (font * this.#aspect())), rows: Math.floor(height / Math.floor(font * lineHeight)) };
    this.#socket.act({ ...this.place, verb: "fit", cols: Math.max(2, size.cols), rows: Math.max(1, size.rows) }).catch(notice);
  }

  /** Puts the text field at the caret, where an input method shows what is being composed. */
  placeField() {
    const caret = this.#live.querySelector(".caret")?.getBoundingClientRect();
    const box = this.element.getBoundingClientRect();
    if (caret) this.field.style.inset = `${caret.top - box.top}px auto auto ${caret.left - box.left}px`;
  }

  atBottom() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight < 2;
  }

  /** @param {number} direction Down is 1. */
  scrollPage(direction) {
    const pixels = 0.9 * this.scroller.clientHeight;
    if (direction < 0 && !this.#history) this.scrollBack(pixels);
    else this.scroller.scrollBy(0, direction * pixels);
  }

  /** Opens the history, or reads the rest of it, and moves up. @param {number} pixels */
  async scrollBack(pixels) {
    const from = this.#history;
    if (this.#reading || (from && !from.more)) return;
    this.#reading = true;
    try {
      const { history } = await this.#socket.read({ ...this.place, what: from ? "all" : "recent", end: from?.end });
      const nothingOlder = !history?.more && (history?.rows.length ?? 0) <= (this.#state?.rows ?? 0);
      if (!history || from !== this.#history || (!from && nothingOlder)) return;
      const below = this.scroller.scrollHeight - this.scroller.scrollTop;
      this.#history = { end: history.end, more: history.more && !from };
      this.#past.replaceChildren(...history.rows.map(drawRow));
      if (history.more && from)
        this.#past.prepend(make("div", { className: "older" }, "tty7 capture --scrollback has what is older."));
      hideBlankEnd(this.#past);
      this.#live.hidden = true;
      this.#past.hidden = this.#toLive.hidden = false;
      this.scroller.scrollTop = this.scroller.scrollHeight - below - Math.max(pixels, largestFont);
    } catch (error) {
      notice(error);
    } finally {
      this.#reading = false;
    }
  }

  #scrolled() {
    this.#following = this.atBottom();
    if (this.#history && this.#following) this.#showLive();
    else if (this.#history && this.scroller.scrollTop === 0) this.scrollBack(0);
  }

  #showLive() {
    this.#following = true;
    if (!this.#history) return;
    this.#history = undefined;
    this.#past.replaceChildren();
    this.#past.hidden = this.#toLive.hidden = true;
    this.#live.hidden = false;
    this.#follow();
  }

  #follow() {
    if (this.#history || !this.#following) return;
    if (!this.#state?.modes.AltScreen) this.scroller.scrollTop = this.scroller.scrollHeight;
    else this.#live.querySelector(".caret")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** A cell's width over the font's size. The ruler is ten cells at 100 pixels. */
  #aspect() {
    return this.#ruler.getBoundingClientRect().width / 1000;
  }

  #room() {
    // Measured outside any scrollbar, so that one's coming and going changes nothing.
    const { width, height } = this.scroller.getBoundingClientRect();
    return { width: width - 3 * padding, height: height - 2 * padding };
  }

  #scale() {
    if (!this.#state) return;
    const { cols, rows, modes } = this.#state;
    const { width, height } = this.#room();
    const across = width / (cols * this.#aspect());
    // Lines that cannot fit are folded. A program that places things by cell is scrolled sideways instead.
    const folded = across < smallestFont && !modes.AltScreen && modes.Mouse === 0;
    const down = modes.AltScreen ? Math.floor(height / rows) / lineHeight + 0.7 : largestFont;
    const usual = phone.matches ? phoneFont : largestFont - 1;
    const font = folded ? usual : Math.max(smallestFont, Math.floor(2 * Math.min(largestFont, across, down)) / 2);
    this.scroller.style.fontSize = `${font}px`;
    this.scroller.style.setProperty("--line", `${Math.floor(font * lineHeight)}px`);
    this.scroller.classList.toggle("folded", folded);
    this.#follow();
  }
}

/** Without its blank end, a screen that is taller than its box still shows its text. @param {Element} rows */
function hideBlankEnd(rows) {
  let blank = true;
  for (const row of [...rows.children].reverse()) {
    blank &&= !row.hasChildNodes();
    row.toggleAttribute("hidden", blank);
  }
}
