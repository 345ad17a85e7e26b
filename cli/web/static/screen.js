// One pane on show: its picture, scaled to its box, and the way of its input.

/** @import {Frame, Input, Place, ScreenState} from "./protocol.js" */
/** @import {Entry} from "./listing.js" */
/** @import {Socket} from "./socket.js" */
import { button, byId, copy, make, notice, phone, refill } from "./dom.js";
import { listenToKeyboard } from "./keyboard.js";
import { listenToMouse } from "./mouse.js";
import { badgeOf, openFar, portsOf } from "./parts.js";
import { Picture } from "./picture.js";

/** Type shrinks to show a whole screen, but no further than can be read. Sizes are in pixels. */
const largestFont = 14;
const phoneFont = 12;
const smallestFont = 11;
/** screen.css has the same figures. */
const lineHeight = 1.25;
const padding = 8;
/** The view goes to a full-screen program's caret for this long after a key, and otherwise stays where it was put. */
const caretMs = 1000;
/** A server is back from a crash or a restart within this time, and loses nothing that is typed meanwhile. */
const restartMs = 5000;

export class Screen {
  element = make("section", { className: "pane" });
  field = make("textarea", { className: "field", autocapitalize: "off", autocomplete: "off", spellcheck: false, rows: 1 });
  /** Takes what is typed while a new pane is on its way, since it is meant for that one. @type {Input[] | undefined} */
  diverted;
  #header = make("header", { className: "caption" });
  #copy = button("Copy", () => this.copy(), { className: "copy", hidden: true });
  #toLive = button("Back to live ↓", () => this.picture.showLive(), { className: "to-live primary", hidden: true });
  #ruler = make("span", { className: "ruler", ariaHidden: "true" }, "0".repeat(10));
  #resizes = new ResizeObserver(() => this.#scale());
  /** @type {ScreenState | undefined} */
  #state;
  /** @type {Entry | undefined} */
  #entry;
  /** Input that came before the first frame, whose modes it needs. @type {Input[]} */
  #early = [];
  #ctrlArmed = false;
  #typedAt = 0;
  #troubledAt = 0;
  #socket;

  /** @param {Socket} socket @param {Place} place @param {boolean} readOnly */
  constructor(socket, place, readOnly) {
    this.#socket = socket;
    this.place = place;
    this.picture = new Picture(
      async (read) => (await socket.read({ ...place, ...read })).history,
      () => this.#drawButtons(),
    );
    this.field.readOnly = readOnly;
    this.field.setAttribute("autocorrect", "off");
    this.field.ariaLabel = `Terminal of pane %${place.pane}. Shift+F6 leaves it.`;
    this.field.addEventListener("blur", () => this.armCtrl(false));
    this.element.ariaLabel = `Pane %${place.pane}`;
    this.element.dataset.pane = String(place.pane);
    const floating = make("div", { className: "floating" }, this.#copy, this.#toLive);
    this.element.append(this.#header, this.picture.scroller, this.field, floating, this.#ruler);
    this.#resizes.observe(this.element);
    listenToKeyboard(this);
    listenToMouse(this);
    this.element.addEventListener("click", (event) => {
      // What a far pane calls localhost is not this machine.
      const link = event.target instanceof HTMLAnchorElement && !event.defaultPrevented ? new URL(event.target.href) : undefined;
      if (!place.machine || !link || !/^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/.test(link.hostname)) return;
      event.preventDefault();
      openFar(socket, place, link);
    });
  }

  remove() {
    this.armCtrl(false);
    this.picture.showLive();
    this.#resizes.disconnect();
    this.element.remove();
  }

  /** @param {Entry} entry */
  describe(entry) {
    if (entry.problem && this.#entry?.problem === "") this.#troubledAt = Date.now();
    this.#entry = entry;
    const state = this.#state;
    refill(this.#header, [
      make("b", {}, entry.label),
      badgeOf(entry),
      make("span", { className: "detail", title: entry.pane.cwd }, state?.problem || state?.title || entry.directory),
      ...portsOf(entry, this.#socket),
      make("span", { className: "size" }, state?.cols ? `${state.cols}×${state.rows}` : ""),
    ]);
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { state } = frame;
    if (state) {
      this.#state = state;
      this.picture.fullScreen = state.modes.AltScreen;
      this.element.dataset.caret = ["block", "underline", "bar"][Math.max(0, (state.shape - 1) >> 1)];
      this.element.classList.toggle("reversed", state.modes.ReverseVideo);
      if (this.#entry) this.describe(this.#entry);
      this.#scale();
      for (const input of this.#early.splice(0)) this.type(input);
    }
    this.picture.draw(frame);
    if (this.picture.fullScreen && Date.now() - this.#typedAt < caretMs)
      this.element.querySelector(".caret")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Reports whether the input was sent. @param {Input} input */
  type(input) {
    if (this.field.readOnly) return false;
    if (this.diverted) return "mouse" in input || this.diverted.push(input) > 0;
    if (this.#entry?.problem && (this.#entry.agent?.question || Date.now() - this.#troubledAt > restartMs)) {
      // It would be typed when the machine is back, into whatever the pane shows by then.
      notice(`Not typed: ${this.#entry.problem}`);
      return false;
    }
    if (!this.#state) return this.#early.push(input) > 0;
    const key = "key" in input ? input.key : "text" in input && input.text.length === 1 && input.text;
    const sent = this.#ctrlArmed && key && !key.startsWith("C-") ? { key: `C-${key}` } : input;
    if (!("mouse" in input)) {
      this.#typedAt = Date.now();
      this.armCtrl(false);
      this.picture.showLive();
    }
    return this.#socket.type({ ...this.place, input: { ...sent, modes: this.#state.modes } });
  }

  /** The row of keys holds Ctrl down for the next key in this pane, and only while this has the focus. */
  armCtrl(armed = !this.#ctrlArmed) {
    if (armed === this.#ctrlArmed) return;
    this.#ctrlArmed = armed;
    byId("ctrl").ariaPressed = String(armed);
    if (armed) this.focus();
  }

  focus() {
    this.field.focus({ preventScroll: true });
  }

  copy() {
    if (this.picture.span) copy(this.picture.selectedText());
    if (this.picture.element.contains(getSelection()?.anchorNode ?? null)) getSelection()?.removeAllRanges();
    this.picture.select(undefined);
  }

  /** Which mouse events the program gets. */
  mouseMode() {
    return this.picture.scrolledBack || this.field.readOnly ? 0 : (this.#state?.modes.Mouse ?? 0);
  }

  /** A full-screen program has no history, and the wheel is its arrow keys. */
  takesArrows() {
    return !this.field.readOnly && this.picture.fullScreen;
  }

  /** @param {{clientX: number, clientY: number}} point */
  cellAt(point) {
    const box = this.picture.element.getBoundingClientRect();
    const font = Number.parseFloat(this.picture.scroller.style.fontSize);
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
    const caret = this.element.querySelector(".caret")?.getBoundingClientRect();
    const box = this.element.getBoundingClientRect();
    if (caret) this.field.style.inset = `${caret.top - box.top}px auto auto ${caret.left - box.left}px`;
  }

  /** @param {number} direction Down is 1. */
  scrollPage(direction) {
    const { scroller } = this.picture;
    const pixels = 0.9 * scroller.clientHeight;
    if (direction < 0 && !this.picture.scrolledBack) this.picture.scrollBack(pixels);
    else scroller.scrollBy(0, direction * pixels);
  }

  #drawButtons() {
    this.#copy.hidden = !this.picture.span;
    this.#toLive.hidden = !this.picture.behind;
  }

  /** A cell's width over the font's size. The ruler is ten cells at 100 pixels. */
  #aspect() {
    return this.#ruler.getBoundingClientRect().width / 1000;
  }

  #room() {
    // Measured outside any scrollbar, so that one's coming and going changes nothing.
    const { width, height } = this.picture.scroller.getBoundingClientRect();
    return { width: width - 3 * padding, height: height - 2 * padding };
  }

  #scale() {
    if (!this.#state) return;
    const { cols, rows, modes } = this.#state;
    const { width, height } = this.#room();
    const { style, classList } = this.picture.scroller;
    const across = width / (cols * this.#aspect());
    // Lines that cannot fit are folded. A program that places things by cell is scrolled sideways instead.
    const folded = across < smallestFont && !modes.AltScreen && modes.Mouse === 0;
    const down = modes.AltScreen ? Math.floor(height / rows) / lineHeight + 0.7 : largestFont;
    const usual = phone.matches ? phoneFont : largestFont - 1;
    const largest = phone.matches ? phoneFont : largestFont;
    const font = folded ? usual : Math.max(smallestFont, Math.floor(2 * Math.min(largest, across, down)) / 2);
    style.fontSize = `${font}px`;
    style.setProperty("--line", `${Math.floor(font * lineHeight)}px`);
    classList.toggle("folded", folded);
    this.picture.follow();
  }
}
