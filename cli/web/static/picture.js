// The rows that a pane shows. They are live, or else a still: the pane as it was at one offset of its
// output, with as much of the history above that as has been read. The picture stands still while it
// is held by a button or a finger, has a selection, or is scrolled back.

/** @import {Frame, History, Read, Row} from "./protocol.js" */
/** @import {Point, Span} from "./selection.js" */
import { make, notice } from "./dom.js";
import { drawRow } from "./rows.js";
import { pointOf, rangeOf, textIn } from "./selection.js";

/** Paints the selections of all pictures. */
const highlight = new Highlight();
CSS.highlights.set("selected", highlight);

export class Picture {
  element = make("div", { className: "rows" });
  #older = make("div", { className: "older", hidden: true }, "tty7 capture --scrollback has what is older.");
  scroller = make("div", { className: "scroller" }, this.#older, this.element);
  /** A full-screen program's picture has no history, and does not follow its end. */
  fullScreen = false;
  /** @type {Row[]} */
  #live = [];
  #end = 0;
  /** `next` is the part of the history to read next. @type {{rows: Row[], end: number, next?: "recent" | "all", outdated?: boolean} | undefined} */
  #still;
  /** @type {{span: Span, range: Range} | undefined} */
  #selected;
  #held = false;
  #reading = false;
  /** Whether new output keeps the end in view. */
  #following = true;
  #read;
  #changed;

  /**
   * @param {(read: Pick<Read, "what" | "end">) => Promise<History | undefined>} read
   * @param {() => void} changed Is called when `behind` or `span` may have changed.
   */
  constructor(read, changed) {
    this.#read = read;
    this.#changed = changed;
    this.scroller.addEventListener("scroll", () => {
      this.#following = this.atBottom();
      if (this.scrolledBack && this.scroller.scrollTop === 0) this.scrollBack(0);
      this.#thawIfFree();
    });
  }

  get rows() {
    return this.#still?.rows ?? this.#live;
  }

  get scrolledBack() {
    return this.rows.length > this.#live.length;
  }

  /** Whether the pane now looks different. */
  get behind() {
    return this.scrolledBack || Boolean(this.#still?.outdated);
  }

  get span() {
    return this.#selected?.span;
  }

  get range() {
    return this.#selected?.range;
  }

  selectedText() {
    return this.span ? textIn(this.rows, this.span) : "";
  }

  /** @param {Frame} frame */
  draw(frame) {
    const resized = frame.state && frame.state.rows !== this.#live.length;
    if (resized) this.#live = Array.from({ length: frame.state?.rows ?? 0 }, (_, y) => this.#live[y] ?? {});
    const changes = Object.entries(frame.rows);
    for (const [y, row] of changes) this.#live[Number(y)] = row;
    this.#end = frame.end;
    if (this.#still) {
      this.#still.outdated ||= changes.length > 0;
      return this.#changed();
    }
    if (resized) this.element.replaceChildren(...this.#live.map(drawRow));
    else for (const [y, row] of changes) this.element.children[Number(y)]?.replaceWith(drawRow(row));
    this.follow();
  }

  /** Keeps the end in view, if it was. */
  follow() {
    if (this.#still) return;
    // Without its blank end, a screen that is taller than its box still shows its text.
    let blank = !this.fullScreen;
    for (const row of [...this.element.children].reverse()) {
      blank &&= !row.hasChildNodes();
      row.toggleAttribute("hidden", blank);
    }
    if (this.#following && !this.fullScreen) this.scroller.scrollTop = this.scroller.scrollHeight;
  }

  hold() {
    this.#held = true;
    this.#freeze();
  }

  release() {
    this.#held = false;
    this.#thawIfFree();
  }

  /** @param {Span | undefined} span */
  select(span) {
    if (this.#selected) highlight.delete(this.#selected.range);
    if (span) this.#freeze();
    this.#selected = span && { span, range: rangeOf(this.element, span) };
    if (this.#selected) highlight.add(this.#selected.range);
    this.#thawIfFree();
    this.#changed();
  }

  /** The point in the text that is nearest to the pointer. @param {{clientX: number, clientY: number}} at @returns {Point | undefined} */
  pointAt({ clientX, clientY }) {
    const [box, text] = [this.scroller.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const [top, bottom] = [Math.max(box.top, text.top), Math.min(box.top + this.scroller.clientHeight, text.bottom)];
    const [left, right] = [Math.max(box.left + 2, text.left), box.left + this.scroller.clientWidth - 10];
    const x = clientY > bottom ? right : clientY < top ? left : Math.max(left, Math.min(clientX, right));
    const y = Math.max(top + 2, Math.min(clientY, bottom - 2));
    const caret = document.caretPositionFromPoint?.(x, y);
    if (caret) return pointOf(this.element, caret.offsetNode, caret.offset);
    // Safari before 26 has only this older form.
    const range = document.caretRangeFromPoint?.(x, y);
    return range ? pointOf(this.element, range.startContainer, range.startOffset) : undefined;
  }

  atBottom() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight < 2;
  }

  /** Adds the next part of the history, and moves up. @param {number} pixels */
  async scrollBack(pixels) {
    if (this.#reading || this.fullScreen) return;
    const still = this.#freeze();
    if (!still.next) return;
    this.#reading = true;
    const history = await this.#read({ what: still.next, end: still.end }).catch(notice);
    this.#reading = false;
    if (history && still === this.#still) {
      const older = history.rows.slice(0, -still.rows.length);
      const below = this.scroller.scrollHeight - this.scroller.scrollTop;
      this.#older.hidden = !history.more || still.next !== "all";
      still.next = history.more && still.next === "recent" ? "all" : undefined;
      still.rows = [...older, ...still.rows];
      this.element.prepend(...older.map(drawRow));
      this.scroller.scrollTop = this.scroller.scrollHeight - below - (pixels && Math.max(pixels, 4));
      this.#changed();
    }
    this.#thawIfFree();
  }

  /** Drops the selection and the history. */
  showLive() {
    const behind = this.behind;
    if (this.#selected) highlight.delete(this.#selected.range);
    this.#following = this.#older.hidden = true;
    this.#still = this.#selected = undefined;
    if (behind) this.element.replaceChildren(...this.#live.map(drawRow));
    this.follow();
    this.#changed();
  }

  #freeze() {
    this.#still ??= { rows: [...this.#live], end: this.#end, next: this.#end > 0 ? "recent" : undefined };
    return this.#still;
  }

  #thawIfFree() {
    if (this.#still && !this.#held && !this.#reading && !this.#selected && (this.fullScreen || this.atBottom())) this.showLive();
  }
}
