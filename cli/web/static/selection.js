// A selection is two points in the text of a picture that stands still. It refers to no element, and is
// not the browser's selection, so neither drawing, scrolling nor the focus can change it.

/** @import {Row} from "./protocol.js" */
import { textOf } from "./rows.js";

/**
 * A point's row is negative, as for Array.at, so that older rows can be added above it.
 * @typedef {{row: number, offset: number}} Point
 * @typedef {{start: Point, end: Point}} Span
 * @typedef {"character" | "word" | "line"} Unit
 */

/** A word includes the punctuation of paths and addresses. */
const inWord = /[^\s"'`()[\]{}<>,;|│]/;

/** @param {Point} a @param {Point} b */
function compare(a, b) {
  return a.row - b.row || a.offset - b.offset;
}

/** The span of whole units between two points, if it is not empty. @param {Row[]} rows @param {Point} a @param {Point} b @param {Unit} unit */
export function spanBetween(rows, a, b, unit) {
  const [first, last] = compare(a, b) <= 0 ? [a, b] : [b, a];
  const span = { start: widen(rows, first, -1, unit), end: widen(rows, last, 1, unit) };
  return compare(span.start, span.end) < 0 ? span : undefined;
}

/** Moves a point to its unit's edge, across wrapped rows. @param {Row[]} rows @param {Point} point @param {1 | -1} step @param {Unit} unit */
function widen(rows, { row, offset }, step, unit) {
  while (unit !== "character") {
    const text = textOf(rows.at(row));
    const next = () => text[step < 0 ? offset - 1 : offset];
    while (next() && (unit === "line" || inWord.test(next() ?? ""))) offset += step;
    if (next() || row + step === 0 || !rows.at(step < 0 ? row - 1 : row)?.wrapped) break;
    row += step;
    offset = step < 0 ? textOf(rows.at(row)).length : 0;
  }
  return { row, offset };
}

/** Wrapped rows are joined. @param {Row[]} rows @param {Span} span */
export function textIn(rows, { start, end }) {
  let all = "";
  for (let row = start.row; row <= end.row; row++) {
    const text = textOf(rows.at(row)).slice(row === start.row ? start.offset : 0, row === end.row ? end.offset : undefined);
    all += row === end.row || rows.at(row)?.wrapped ? text : `${text.trimEnd()}\n`;
  }
  return all;
}

/** The point at a place in the document. @param {Element} parent Holds the rows. @param {Node} node @param {number} offset @returns {Point | undefined} */
export function pointOf(parent, node, offset) {
  const rows = [...parent.children];
  if (node === parent && offset < rows.length) return { row: offset - rows.length, offset: 0 };
  const row = node === parent ? rows.at(-1) : rows.find((row) => row.contains(node));
  if (!row) return undefined;
  const before = new Range();
  before.selectNodeContents(row);
  if (node !== parent) before.setEnd(node, offset);
  return { row: rows.indexOf(row) - rows.length, offset: before.toString().length };
}

/** The part of the document that shows a span. @param {Element} parent Holds the rows. @param {Span} span */
export function rangeOf(parent, { start, end }) {
  /** @param {Point} point @returns {[Node, number]} */
  const locate = ({ row, offset }) => {
    const element = parent.children[parent.children.length + row] ?? parent;
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text = texts.nextNode(); text instanceof Text; text = texts.nextNode()) {
      if (offset <= text.length) return [text, offset];
      offset -= text.length;
    }
    return [element, element.childNodes.length];
  };
  const range = new Range();
  range.setStart(...locate(start));
  range.setEnd(...locate(end));
  return range;
}
