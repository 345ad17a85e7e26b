// Small tools for the document. Strings only ever become text nodes: the page's policy refuses markup.

const noticeMs = 8000;

/** Matches where there is room for one pane. page.css has the same width. */
export const phone = matchMedia("(max-width: 760px)");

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

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Gives a parent new children, but leaves in place those that are as they were, so that an update
 * takes away neither the focus nor a link that is being pressed. Children must have no listeners.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (old instanceof Element && child instanceof Element && old.cloneNode().isEqualNode(child.cloneNode())) {
      refill(old, [...child.childNodes]);
    } else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

let noticeTimer = 0;

/** Says something for a few seconds. @param {unknown} what */
export function notice(what) {
  byId("notice").textContent = what instanceof Error ? what.message : String(what);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), noticeMs);
}
