// The files of a diff. Lines are fetched and drawn a block at a time as they come near the view, so
// the first screen costs the same whatever follows it.

/** @import {Comments} from "./comments.js" */
/** @import {ChangedFile, Line} from "./protocol.js" */
import { button, counted, make, messageOf } from "./dom.js";
import { countsOf } from "./parts.js";

/** review.go sends this many lines at once. */
const blockLines = 100;
/** review.css has the same figures, in pixels. */
const lineHeight = 20;
const headerHeight = 33;
/** This many files are drawn at once, which fills any screen. The rest follow, as many after each frame. */
const filesAtOnce = 24;
const signs = { added: "+", removed: "−", context: "", hunk: "", note: "" };

/** The directory is cut first where there is no room. @param {string} path */
export function pathOf(path) {
  const at = path.lastIndexOf("/") + 1;
  return make("span", { className: "path", title: path }, make("span", {}, path.slice(0, at)), make("b", {}, path.slice(at)));
}

/** @param {ChangedFile} file */
function statusOf({ status }) {
  return make("span", { className: `status ${status}`, title: status }, status.charAt(0).toUpperCase());
}

export class Diff {
  element = make("div");
  index = make("div");
  /** Fills a block. @type {WeakMap<Element, () => void>} */
  #fills = new WeakMap();
  #near;
  #inView;
  #comments;
  #read;

  /**
   * @param {HTMLElement} scroller
   * @param {ChangedFile[]} files
   * @param {Comments} comments
   * @param {(file: number, from: number) => Promise<Line[]>} read
   */
  constructor(scroller, files, comments, read) {
    this.#comments = comments;
    this.#read = read;
    const fill = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) this.#fills.get(target)?.();
    };
    const mark = (/** @type {IntersectionObserverEntry[]} */ entries) => {
      for (const { target, isIntersecting } of entries) {
        const row = this.index.children[[...this.element.children].indexOf(target)];
        row?.classList.toggle("in-view", isIntersecting);
        if (isIntersecting) row?.scrollIntoView({ block: "nearest" });
      }
    };
    this.#near = new IntersectionObserver(fill, { root: scroller, rootMargin: "150% 0px" });
    this.#inView = new IntersectionObserver(mark, { root: scroller, rootMargin: "-4% 0px -95%" });
    const draw = (/** @type {number} */ from) => {
      for (const [i, file] of files.slice(from, from + filesAtOnce).entries()) this.#addFile(file, from + i);
      if (from + filesAtOnce < files.length)
        requestAnimationFrame(() => setTimeout(() => this.element.isConnected && draw(from + filesAtOnce)));
    };
    draw(0);
  }

  remove() {
    this.#near.disconnect();
    this.#inView.disconnect();
    this.element.remove();
    this.index.remove();
  }

  /** Goes to the next file, or with -1 to the one before. @param {number} step */
  step(step) {
    const at = [...this.index.children].findLastIndex((row) => row.classList.contains("in-view"));
    this.element.children[Math.max(0, at) + step]?.scrollIntoView();
  }

  /** @param {ChangedFile} file @param {number} number */
  #addFile(file, number) {
    const renamed = file.from ? [make("span", { className: "from" }, `${file.from} →`)] : [];
    const summary = make("summary", { className: "line" }, statusOf(file), ...renamed, pathOf(file.path), countsOf(file));
    const section = make("details", { className: "file", open: true }, summary);
    section.style.setProperty("--height", `${headerHeight + (file.folded ? 3 : file.count) * lineHeight}px`);
    const unfold = () => {
      section.replaceChildren(summary);
      for (let from = 0; from < file.count; from += blockLines) this.#addBlock(section, file, number, from);
    };
    if (file.folded || !file.count) {
      const show = button(`Show ${counted(file.count, "line")}`, unfold, { className: "quiet", hidden: !file.count });
      section.append(make("p", { className: "empty" }, file.folded ? `Folded: ${file.folded}.` : "No lines changed.", show));
    } else unfold();
    // A file that is folded from its middle would leave the view far below it.
    section.ontoggle = () => section.open || section.scrollIntoView({ block: "nearest" });
    this.element.append(section);
    this.#inView.observe(section);
    const row = button(statusOf(file), () => section.scrollIntoView(), { className: "line" });
    row.append(pathOf(file.path), countsOf(file));
    this.index.append(row);
  }

  /** @param {HTMLElement} section @param {ChangedFile} file @param {number} number @param {number} from */
  #addBlock(section, file, number, from) {
    const block = section.appendChild(make("div", { className: "block" }));
    // A block has no place until its file is laid out, so the first is read when the file comes near.
    const watched = from === 0 ? section : block;
    block.style.setProperty("--height", `${Math.min(blockLines, file.count - from) * lineHeight}px`);
    const draw = (/** @type {Line[]} */ lines) => block.replaceChildren(...lines.flatMap((line) => this.#line(file.path, line)));
    const fill = () => {
      this.#near.unobserve(watched);
      const failed = (/** @type {unknown} */ error) =>
        block.replaceChildren(
          make("p", { className: "empty" }, messageOf(error), button("Try again", fill, { className: "quiet" })),
        );
      this.#read(number, from).then(draw, failed);
    };
    if (from === 0 && file.lines) draw(file.lines);
    else {
      this.#fills.set(watched, fill);
      this.#near.observe(watched);
    }
  }

  /** @param {string} path @param {Line} line */
  #line(path, line) {
    const code = make("code");
    for (const { text, token, changed } of line.spans) {
      code.append(token || changed ? make(changed ? "mark" : "span", { className: token ? `token-${token}` : "" }, text) : text);
    }
    const gutter = make("button", { type: "button", className: "gutter", tabIndex: line.kind === "context" ? -1 : 0 });
    Object.assign(gutter.dataset, { old: line.old ?? "", new: line.new ?? "" });
    const element = make("div", { className: `code ${line.kind}` }, gutter, code);
    code.dataset.sign = signs[line.kind];
    gutter.disabled = !(line.old || line.new) || this.#comments.readOnly;
    if (gutter.disabled) return [element];
    const on = {
      path,
      line: line.new ?? line.old ?? 0,
      removed: line.kind === "removed",
      code: line.spans.map(({ text }) => text).join(""),
    };
    gutter.ariaLabel = `Comment on line ${line.new ?? line.old}`;
    gutter.onclick = () => this.#comments.edit(on, element);
    return [element, ...this.#comments.editorsOf(on)];
  }
}
