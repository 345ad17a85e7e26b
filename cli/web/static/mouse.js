// The mouse and touch in a pane. They go to the program if it has asked for them and Shift is not
// held. Otherwise they select, follow links and scroll back, as the browser does.

/** @import {Screen} from "./screen.js" */

/** How far the wheel or a finger moves for one notch, and how many lines that is to a pager. */
const notchPixels = 40;
const linesPerNotch = 2;
const wheelUp = 4;
const wheelDown = 5;
/** The values of vtgrid.Mouse that ask for motion. */
const dragMode = 3;
const motionMode = 4;

/** @param {Screen} screen */
export function listenToMouse(screen) {
  const { scroller, field } = screen;
  const wanted = (/** @type {{shiftKey: boolean}} */ event) => screen.mouseMode() > 0 && !event.shiftKey;
  let lastCell = "";
  let held = 0;
  let travel = 0;
  let touchY = 0;

  /** @param {"press" | "release" | "move"} action @param {number} button @param {MouseEvent} event */
  function report(action, button, event) {
    const cell = screen.cellAt(event);
    const moved = JSON.stringify(cell) !== lastCell;
    lastCell = JSON.stringify(cell);
    if (moved || action !== "move") screen.type({ mouse: { action, button, ...cell, alt: event.altKey, ctrl: event.ctrlKey } });
  }

  scroller.addEventListener("mousedown", (event) => {
    if (!wanted(event) || event.button > 2 || event.target instanceof HTMLAnchorElement) return;
    event.preventDefault();
    field.focus({ preventScroll: true });
    held = event.button + 1;
    report("press", held, event);
    const release = (/** @type {MouseEvent} */ up) => {
      report("release", held, up);
      held = 0;
    };
    addEventListener("mouseup", release, { once: true });
  });
  scroller.addEventListener("mousemove", (event) => {
    if (wanted(event) && screen.mouseMode() >= (held ? dragMode : motionMode)) report("move", held, event);
  });
  scroller.addEventListener("contextmenu", (event) => {
    if (wanted(event)) event.preventDefault();
  });
  screen.element.addEventListener("click", (event) => {
    if (!screen.selectedText() && !(event.target instanceof HTMLAnchorElement)) field.focus({ preventScroll: true });
  });

  /** @param {number} pixels Down is positive. @param {{clientX: number, clientY: number}} at @param {boolean} toProgram */
  function scroll(pixels, at, toProgram) {
    // A screen that is taller than its box scrolls to its edge first.
    if (pixels < 0 ? scroller.scrollTop > 0 : !screen.atBottom()) return;
    if (!toProgram && !screen.takesArrows()) {
      if (pixels < 0) screen.scrollBack(-pixels);
      return;
    }
    for (travel += pixels; Math.abs(travel) >= notchPixels; travel -= Math.sign(travel) * notchPixels) {
      if (toProgram) screen.type({ mouse: { action: "press", button: travel < 0 ? wheelUp : wheelDown, ...screen.cellAt(at) } });
      else for (let i = 0; i < linesPerNotch; i++) screen.type({ key: travel < 0 ? "up" : "down" });
    }
  }

  const passive = { passive: true };
  scroller.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey)
        scroll(event.deltaMode === 0 ? event.deltaY : Math.sign(event.deltaY) * notchPixels, event, wanted(event));
    },
    passive,
  );
  for (const kind of /** @type {const} */ (["touchstart", "touchmove"])) {
    scroller.addEventListener(
      kind,
      (event) => {
        const touch = event.touches[0];
        if (!touch || event.touches.length > 1) return;
        if (kind === "touchmove") scroll(touchY - touch.clientY, touch, wanted(event));
        touchY = touch.clientY;
      },
      passive,
    );
  }
}
