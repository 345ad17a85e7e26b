// Turns the server's rows into elements, and a selection of them back into text.

/** @import {Row, Run} from "./protocol.js" */
import { make } from "./dom.js";

/** In the order of vtgrid.Attr's bits. */
const attributes = ["bold", "dim", "italic", "blink", "inverse", "concealed", "strike", "overline"];
const underlines = ["", "solid", "double", "wavy", "dotted", "dashed"];

/** @param {Row} row */
export function drawRow(row) {
  const element = make("div", { className: row.wrapped ? "row wrapped" : "row" });
  for (const run of row.runs ?? []) element.append(drawRun(run));
  // Where lines are folded to fit, one that is only a border is cut instead.
  if (/^[\u2500-\u259f ]{20,}$/.test(element.textContent ?? "")) element.classList.add("rule");
  return element;
}

/** @param {Run} run */
function drawRun(run) {
  if (Object.keys(run).length === 1) return run.text;
  const element = run.link
    ? make("a", { href: run.link, title: run.link, target: "_blank", rel: "noopener noreferrer", tabIndex: -1, draggable: false })
    : make("span");
  const { classList, style } = element;
  element.append(run.text);
  classList.add(...attributes.filter((_, bit) => (run.attrs ?? 0) & (1 << bit)));
  if (run.cells) classList.add(run.cells > 1 ? "wide" : "narrow");
  if (run.caret) classList.add("caret");
  // A program chooses its colours for one background, and the page has two. Keep the text legible on both.
  if (run.bg) style.setProperty("--bg", color(run.bg));
  if (run.fg && (run.bg || Number(run.fg) < 16)) style.setProperty("--fg", color(run.fg));
  else if (run.fg) style.setProperty("--fg", `oklch(from ${color(run.fg)} clamp(var(--darkest), l, var(--lightest)) c h)`);
  else if (run.bg) style.setProperty("--fg", `oklch(from ${color(run.bg)} clamp(0.25, (0.62 - l) * 1000, 0.93) 0 0)`);
  if (run.underline) {
    classList.add("underline");
    style.textDecorationStyle = underlines[run.underline] ?? "";
    if (run.underlineColor) style.textDecorationColor = color(run.underlineColor);
  }
  return element;
}

/** The first sixteen are the theme's. The rest are xterm's cube and greys. @param {string} name */
function color(name) {
  const index = Number(name);
  if (Number.isNaN(index)) return name;
  if (index < 16) return `var(--color${index})`;
  const level = (/** @type {number} */ step) => {
    const n = Math.floor((index - 16) / step) % 6;
    return index >= 232 ? 8 + 10 * (index - 232) : n && 55 + 40 * n;
  };
  return `rgb(${level(36)} ${level(6)} ${level(1)})`;
}

/** The selected part of the rows, with wrapped ones joined. @param {Element} rows */
export function selectedText(rows) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return "";
  const range = selection.getRangeAt(0);
  let text = "";
  for (const row of rows.children) {
    if (!range.intersectsNode(row)) continue;
    const part = document.createRange();
    part.selectNodeContents(row);
    if (row.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    if (row.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    const ends = !row.classList.contains("wrapped") && !row.contains(range.endContainer);
    text += ends ? `${part.toString().trimEnd()}\n` : part.toString();
  }
  return text;
}
