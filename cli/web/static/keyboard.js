// Reads keys, composed text and pastes from a pane's hidden text field. The server makes the bytes.

/** @import {Screen} from "./screen.js" */
import { byId, notice } from "./dom.js";

const mac = /Mac|iPhone|iPad/.test(navigator.userAgent);
const namedKey =
  /^(?:Arrow(Up|Down|Left|Right)|(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|PageUp|PageDown|F[1-9]|F1[0-2]))$/;

/**
 * The name of a key for the server, or "" if it only types text or is the browser's.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  if (event.metaKey || event.isComposing || event.keyCode === 229) return "";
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
  const { element, field } = screen;

  element.addEventListener("keydown", (event) => {
    if (event.target instanceof HTMLButtonElement) return;
    const name = keyName(event);
    const selected = screen.selectedText();
    if (/^C-(S-)?c$/i.test(name) && (selected || event.shiftKey)) {
      if (selected) navigator.clipboard.writeText(selected).catch(notice);
      getSelection()?.removeAllRanges();
      field.focus({ preventScroll: true });
    } else if (name === "S-f6") {
      // Tab belongs to the program, so this is the keyboard's way out.
      byId("tabs").querySelector("a")?.focus();
    } else if (name === "S-pageup" || name === "S-pagedown") {
      screen.scrollPage(name === "S-pageup" ? -1 : 1);
    } else if (name && !/^(C-S-v|S-insert)$/i.test(name) && !field.readOnly) {
      screen.type({ key: name });
      field.focus({ preventScroll: true });
    } else {
      // After selecting, the field has to get the focus back in time for the text or the paste.
      if (event.key === "Insert" || (event.key.length === 1 && (!event.metaKey || event.key === "v")))
        field.focus({ preventScroll: true });
      return;
    }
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
    event.clipboardData?.setData("text/plain", screen.selectedText());
    event.preventDefault();
  });
}
