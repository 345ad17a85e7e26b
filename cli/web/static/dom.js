// Small tools for the document. Strings only ever become text nodes: the page's policy refuses markup.

const noticeMs = 8000;

/** Matches where there is room for one pane, upright or on its side. The style sheets have the same sizes. */
export const phone = matchMedia("(max-width: 760px), (max-width: 960px) and (max-height: 500px)");
/** Matches where the focus brings up a keyboard. */
export const touch = matchMedia("(pointer: coarse)");
export const mac = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A click handler to which a double click is one click. @param {() => unknown} action */
export function once(action) {
  return (/** @type {MouseEvent} */ event) => {
    if (event.detail <= 1) action();
  };
}

/** @param {Node | string} label @param {() => unknown} action @param {Partial<HTMLButtonElement>} properties */
export function button(label, action, properties = {}) {
  return make("button", { type: "button", onclick: once(action), ...properties }, label);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function dialogById(id) {
  return /** @type {HTMLDialogElement} */ (document.getElementById(id));
}

/** Whether the key belongs to an input method. Safari ends the composition before its last key. @param {KeyboardEvent} event */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * Gives a parent new children, but leaves in place those that are as they were, so that an update
 * takes away neither the focus nor a link that is being pressed. Children may have no listener but onclick.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (old instanceof HTMLElement && child instanceof HTMLElement && old.cloneNode().isEqualNode(child.cloneNode())) {
      old.onclick = child.onclick;
      refill(old, [...child.childNodes]);
    } else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** Makes these very elements the children. The one with the focus is not moved, which would lose that. @param {Element} parent @param {Element[]} children */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const old of [...parent.children]) if (!wanted.has(old)) old.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next || (child.parentNode === parent && child.contains(document.activeElement)))
      next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

let noticeTimer = 0;

/** Says something for a few seconds. @param {unknown} what @returns {undefined} */
export function notice(what) {
  byId("notice").textContent = messageOf(what);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), noticeMs);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} text */
export function copy(text) {
  navigator.clipboard.writeText(text).catch(notice);
}

/** For example "1 file" or "2 files". @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
