// Reads keys, composed text and pastes from a pane's hidden text field. The server makes the bytes.

/** @import {Screen} from "./screen.js" */
import { byId, composing, mac, touch } from "./dom.js";

const namedKey =
  /^(?:Arrow(Up|Down|Left|Right)|(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|PageUp|PageDown|F[1-9]|F1[0-2]))$/;
/** The browser pastes and zooms with these. */
const browsersKey = /^(C-S-v|S-insert|C-[-+=0])$/i;
/** What ⌘ does in a Mac's text fields, as a shell's line editor knows it. Any other ⌘ key is the browser's. @type {Record<string, string>} */
const commandKeys = { ArrowLeft: "C-a", ArrowRight: "C-e", Backspace: "C-u" };

/**
 * The name of a key for the server, or "" if it only types text or is the browser's.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  if (composing(event)) return "";
  if (event.metaKey) return (mac && commandKeys[event.key]) || "";
  const named = namedKey.exec(event.key);
  let key = (named?.[1] ?? named?.[2])?.toLowerCase();
  if (!key) {
    // AltGr, and Option on a Mac, type characters.
    const modified = event.ctrlKey || (event.altKey && !mac);
    if (!modified || event.getModifierState("AltGraph") || [...event.key].length !== 1) return "";
    // On a layout that is not Latin, Ctrl goes by the key's place.
    key = event.key > "~" && /^Key.$/.test(event.code) ? event.code.slice(3).toLowerCase() : event.key;
  }
  // Shift is already in a symbol such as "_".
  const shift = event.shiftKey && (named || /^[a-z ]$/i.test(key));
  return `${event.ctrlKey ? "C-" : ""}${event.altKey ? "M-" : ""}${shift ? "S-" : ""}${key}`;
}

/** @param {Screen} screen */
export function listenToKeyboard(screen) {
  const { element, field, picture } = screen;

  field.addEventListener("keydown", (event) => {
    const name = keyName(event);
    const copies = /^C-(S-)?c$/i.test(name) || name === "C-insert" || (event.metaKey && event.key === "c");
    if (copies && (picture.span || event.shiftKey)) screen.copy();
    // Tab belongs to the program, so this is the keyboard's way out.
    else if (name === "S-f6") byId("tabs").querySelector("a")?.focus();
    else if (name === "S-pageup" || name === "S-pagedown") screen.scrollPage(name === "S-pageup" ? -1 : 1);
    else if (name && !browsersKey.test(name) && !field.readOnly) screen.type({ key: name });
    else return;
    event.preventDefault();
  });

  const takeText = () => {
    const text = field.value.replaceAll("\n", "\r");
    field.value = "";
    field.classList.remove("composing");
    if (text) screen.type({ text });
  };
  field.addEventListener("compositionstart", () => {
    field.classList.add("composing");
    picture.showLive();
    screen.placeField();
  });
  field.addEventListener("compositionend", takeText);
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) takeText();
  });
  element.addEventListener("paste", (event) => {
    event.preventDefault();
    const paste = event.clipboardData?.getData("text/plain");
    if (paste) screen.type({ paste });
  });
  element.addEventListener("copy", (event) => {
    if (!picture.span) return;
    event.clipboardData?.setData("text/plain", picture.selectedText());
    event.preventDefault();
    getSelection()?.removeAllRanges();
    picture.select(undefined);
    if (!touch.matches) screen.focus();
  });
}
