// The mouse and touch in a pane. They go to the program if it has asked for them and Shift is not
// held. Otherwise they select, follow links and scroll back.

/** @import {Picture} from "./picture.js" */
/** @import {Screen} from "./screen.js" */
/** @import {Unit} from "./selection.js" */
import { pointOf, spanBetween } from "./selection.js";

/** How far the wheel or a finger moves for one notch, and how many lines that is to a pager. */
const notchPixels = 40;
const linesPerNotch = 2;
const wheelUp = 4;
const wheelDown = 5;
/** The values of vtgrid.Mouse that ask for motion. */
const dragMode = 3;
const motionMode = 4;
/** A hand moves this far during a click. */
const clickPixels = 3;
const passive = { passive: true };

/** Follows a drag to its end, and scrolls while the pointer is outside. @param {Picture} picture @param {MouseEvent} down @param {boolean} extend */
function dragSelection(picture, down, extend) {
  const { scroller } = picture;
  /** @type {Unit} */
  const unit = down.detail > 2 ? "line" : down.detail === 2 ? "word" : "character";
  const point = picture.pointAt(down);
  const { start, end } = picture.span ?? {};
  const anchor = (extend && start && point && (point.row < start.row ? end : start)) || point;
  if (!anchor) return;
  const over = new AbortController();
  let pointer = down;
  const select = () => {
    const head = picture.pointAt(pointer);
    if (head) picture.select(spanBetween(picture.rows, anchor, head, unit));
  };
  const scroll = () => {
    if (over.signal.aborted) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    const beyond = Math.min(0, pointer.clientY - top) + Math.max(0, pointer.clientY - bottom);
    if (beyond < 0 && scroller.scrollTop === 0) picture.scrollBack(-beyond);
    else scroller.scrollTop += beyond * (1 + Math.abs(beyond) / notchPixels);
    requestAnimationFrame(scroll);
  };
  const move = (/** @type {MouseEvent} */ event) => {
    if (pointer === down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < clickPixels) return;
    pointer = event;
    select();
  };
  const finish = () => {
    over.abort();
    select();
    scroller.classList.remove("dragging");
    // The click that follows needs the link that was pressed to be still there.
    setTimeout(() => picture.release());
  };
  picture.hold();
  scroller.classList.add("dragging");
  addEventListener("mousemove", move, over);
  scroller.addEventListener("scroll", select, over);
  for (const kind of ["mouseup", "blur"]) addEventListener(kind, finish, over);
  select();
  scroll();
}

/** A finger selects with the browser's own handles, whose ends become the picture's selection. @param {Picture} picture */
export function adoptNativeSelection(picture) {
  const native = getSelection();
  if (!native?.anchorNode || !native.focusNode || native.isCollapsed) return;
  const anchor = pointOf(picture.element, native.anchorNode, native.anchorOffset);
  const head = pointOf(picture.element, native.focusNode, native.focusOffset);
  if (anchor && head) picture.select(spanBetween(picture.rows, anchor, head, "character"));
}

/** @param {Screen} screen */
export function listenToMouse(screen) {
  const { picture } = screen;
  const { scroller } = picture;
  const wanted = (/** @type {{shiftKey: boolean}} */ event) => screen.mouseMode() > 0 && !event.shiftKey;
  const onLink = (/** @type {Event} */ event) => event.target instanceof HTMLAnchorElement;
  let lastCell = "";
  let held = 0;
  let travel = 0;

  /** @param {"press" | "release" | "move"} action @param {number} button @param {MouseEvent} event */
  function report(action, button, event) {
    const cell = screen.cellAt(event);
    const moved = JSON.stringify(cell) !== lastCell;
    lastCell = JSON.stringify(cell);
    if (moved || action !== "move") screen.type({ mouse: { action, button, ...cell, alt: event.altKey, ctrl: event.ctrlKey } });
  }

  screen.element.addEventListener("mousedown", (event) => {
    if (event.target instanceof HTMLButtonElement) return;
    if (event.button === 2 && !wanted(event) && picture.range) {
      // The browser's menu offers Copy only for a selection of its own.
      const { startContainer, startOffset, endContainer, endOffset } = picture.range;
      return getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    }
    event.preventDefault();
    if (!onLink(event)) screen.focus();
    const onScrollbar =
      event.target === scroller && (event.offsetX >= scroller.clientWidth || event.offsetY >= scroller.clientHeight);
    if (onScrollbar || !event.composedPath().includes(scroller)) return;
    if (wanted(event) && event.button <= 2 && !onLink(event)) {
      picture.select(undefined);
      held = event.button + 1;
      report("press", held, event);
      const release = (/** @type {MouseEvent} */ up) => {
        report("release", held, up);
        held = 0;
      };
      addEventListener("mouseup", release, { once: true });
    } else if (event.button === 0) {
      dragSelection(picture, event, event.shiftKey && screen.mouseMode() === 0);
    }
  });
  scroller.addEventListener("mousemove", (event) => {
    if (wanted(event) && screen.mouseMode() >= (held ? dragMode : motionMode)) report("move", held, event);
  });
  scroller.addEventListener("contextmenu", (event) => {
    if (wanted(event)) event.preventDefault();
  });
  scroller.addEventListener("click", (event) => {
    if (!picture.span) return;
    // A drag that began on a link does not follow it.
    event.preventDefault();
    screen.focus();
  });

  /** @param {number} pixels Down is positive. @param {{clientX: number, clientY: number}} at @param {boolean} toProgram */
  function scroll(pixels, at, toProgram) {
    // A screen that is taller than its box scrolls to its edge first.
    if (pixels < 0 ? scroller.scrollTop > 0 : !picture.atBottom()) return;
    if (!toProgram && !screen.takesArrows()) {
      if (pixels < 0) picture.scrollBack(-pixels);
      return;
    }
    picture.select(undefined);
    for (travel += pixels; Math.abs(travel) >= notchPixels; travel -= Math.sign(travel) * notchPixels) {
      if (toProgram) screen.type({ mouse: { action: "press", button: travel < 0 ? wheelUp : wheelDown, ...screen.cellAt(at) } });
      else for (let i = 0; i < linesPerNotch; i++) screen.type({ key: travel < 0 ? "up" : "down" });
    }
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    if (event.ctrlKey) return;
    scroll(event.deltaMode === 0 ? event.deltaY : Math.sign(event.deltaY) * notchPixels, event, wanted(event));
  }

  /** A touch's events go to the element where it began, even once a frame has replaced that. @param {TouchEvent} start */
  function swipe(start) {
    let last = start.touches[0];
    if (start.touches.length > 1) return;
    const over = new AbortController();
    const options = { ...passive, signal: over.signal };
    const move = (/** @type {Event} */ event) => {
      const touch = /** @type {TouchEvent} */ (event).touches[0];
      if (touch && last && Math.abs(last.clientY - touch.clientY) > Math.abs(last.clientX - touch.clientX))
        scroll(last.clientY - touch.clientY, touch, wanted(start));
      last = touch;
    };
    const finish = () => {
      over.abort();
      picture.release();
    };
    if (!wanted(start) && !screen.takesArrows()) picture.hold();
    start.target?.addEventListener("touchmove", move, options);
    for (const kind of ["touchend", "touchcancel"]) start.target?.addEventListener(kind, finish, options);
  }

  scroller.addEventListener("wheel", wheel, passive);
  scroller.addEventListener("touchstart", swipe, passive);
}
