// Turns the server's rows into elements and text.

/** @import {Row, Run} from "./protocol.js" */
import { colorOf, colorsOf } from "./colors.js";
import { make } from "./dom.js";

/** In the order of vtgrid.Attr's bits. */
const attributes = ["bold", "dim", "italic", "blink", "inverse", "concealed", "strike", "overline"];
const underlines = ["", "solid", "double", "wavy", "dotted", "dashed"];

/** @param {Row | undefined} row */
export function textOf(row) {
  return row?.runs?.map(({ text }) => text).join("") ?? "";
}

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
  if (run.fg || run.bg || run.attrs) {
    const { fg, bg } = colorsOf(run, classList.contains("dim"), classList.contains("inverse"));
    style.setProperty("--fg", fg);
    style.setProperty("--bg", bg);
  }
  if (run.underline) {
    classList.add("underline");
    style.textDecorationStyle = underlines[run.underline] ?? "";
    if (run.underlineColor) style.textDecorationColor = colorOf(run.underlineColor);
  }
  return element;
}
