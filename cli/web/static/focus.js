// Where keys go. The address bar names the pane, and only the person changes that: no news from a
// server ever moves the focus into a terminal. Buttons and links do not take the focus from a
// pointer, so after one, or after its dialog, typing carries on where it was.

import { touch } from "./dom.js";

/** Draws what the address bar names, and gives the element that takes the keys there. @type {() => HTMLElement | undefined} */
let arrive = () => undefined;

/** Goes there at once, so that the very next key does too. @param {string} href @param {{replace?: boolean}} options */
export function go(href, { replace = false } = {}) {
  if (href !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", href);
  focusOn(arrive());
}

/** @param {HTMLElement | undefined} element */
function focusOn(element) {
  // On a phone the focus would bring up the keyboard, over what the person came to read.
  if (!touch.matches || document.activeElement?.matches(".field")) element?.focus({ preventScroll: true });
}

/** @param {() => HTMLElement | undefined} draw */
export function manageFocus(draw) {
  arrive = draw;
  addEventListener("hashchange", () => go(location.hash));
  document.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest("button, a, summary")) event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest('a[href^="#"]') : null;
    if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      go(link.hash);
    } else if (document.activeElement === document.body && !getSelection()?.toString()) {
      focusOn(arrive());
    }
  });
}
