// The colours of a pane's text. A program chooses them for one background and the page has two, so
// each pair is worked out for both, and the text is darkened or lightened until it can be read.

/** @import {Run} from "./protocol.js" */
/** @typedef {number[]} RGB */

/** WCAG's least contrast for text, with room for rounding. */
const leastContrast = 4.6;
/** A flood of true colours must not fill the memory. */
const maxCached = 4096;

/** The ink and paper are also in screen.css. */
const themes = [
  {
    ink: "#2b2d33",
    paper: "#ffffff",
    palette: "2b2d33 d13438 2f7d33 986400 2f6fdb a626a4 0a7f96 a0a1a7 696c77 e5484d 46a758 c58400 4b8bf5 c23cc0 1097b1 b4b6bd",
  },
  {
    ink: "#d7dae0",
    paper: "#1b1d23",
    palette: "1b1d23 e06c75 98c379 e5c07b 61afef c678dd 56b6c2 c5c9d1 7d8594 ff8b94 b5e890 ffdb96 86c7ff e29bf7 78d9e5 ffffff",
  },
];

/** A name is #rrggbb or an index: the theme's sixteen, then xterm's cube and greys. @param {string} name @param {string} palette @returns {RGB} */
function parse(name, palette) {
  const index = Number(name);
  if (Number.isNaN(index)) return [1, 3, 5].map((at) => Number.parseInt(name.slice(at, at + 2), 16));
  if (index < 16) return parse(`#${palette.split(" ")[index]}`, palette);
  return [36, 6, 1].map((step) => {
    const n = Math.floor((index - 16) / step) % 6;
    return index >= 232 ? 8 + 10 * (index - 232) : n && 55 + 40 * n;
  });
}

/** @param {RGB} color */
function luminance(color) {
  const [r = 0, g = 0, b = 0] = color.map((c) => (c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}

/** @param {RGB} a @param {RGB} b */
function contrast(a, b) {
  const ratio = luminance(a) / luminance(b);
  return Math.max(ratio, 1 / ratio);
}

/** @param {RGB} from @param {RGB} to @param {number} share */
function mix(from, to, share) {
  return from.map((c, i) => Math.round(c + share * ((to[i] ?? 0) - c)));
}

/** Black or white has a contrast of at least 4.58 with any colour. @param {RGB} fg @param {RGB} bg */
function legible(fg, bg) {
  const [black, white] = [Array(3).fill(0), Array(3).fill(255)];
  const towards = contrast(black, bg) > contrast(white, bg) ? black : white;
  let step = 0;
  while (step < 20 && contrast(mix(fg, towards, step / 20), bg) < leastContrast) step++;
  return mix(fg, towards, step / 20);
}

/** @type {Map<string, {fg: string, bg: string}>} */
const cache = new Map();

/** A run's colours as CSS. @param {Run} run @param {boolean} dim @param {boolean} inverse */
export function colorsOf(run, dim, inverse) {
  // Borders, blocks and Powerline's arrows are drawings, whose colours have to match their neighbours'.
  const drawing = /^[\u2500-\u259f\ue0b0-\ue0bf]/.test(run.text);
  const key = [run.fg, run.bg, dim, inverse, drawing].join();
  let colors = cache.get(key);
  if (colors) return colors;
  const pairs = themes.map(({ ink, paper, palette }) => {
    let [fg, bg] = [parse(run.fg ?? ink, palette), parse(run.bg ?? paper, palette)];
    if (inverse) [fg, bg] = [bg, fg];
    if (dim) fg = mix(fg, bg, 0.35);
    return { fg: drawing ? fg : legible(fg, bg), bg };
  });
  const both = (/** @type {"fg" | "bg"} */ side) => `light-dark(${pairs.map((pair) => `rgb(${pair[side]})`)})`;
  colors = { fg: both("fg"), bg: run.bg || inverse ? both("bg") : "" };
  if (cache.size >= maxCached) cache.clear();
  cache.set(key, colors);
  return colors;
}

/** One colour as CSS, unadjusted. @param {string} name */
export function colorOf(name) {
  return `light-dark(${themes.map(({ palette }) => `rgb(${parse(name, palette)})`)})`;
}
