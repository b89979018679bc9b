// Keys. An element may have `commands`, which hold while the focus is in it. The foot of the page
// lists them as buttons, so that the mouse can do the same.
import { app } from "./app.js";

// Keys that were pressed during a longer wait than this, in milliseconds, are dropped.
const MAX_TYPE_AHEAD = 4000;

/** `key` is written as in "m", "Enter" or "Ctrl+z". A command without a label is not listed. */
export const command = (key, label, run) => ({ key, label, run });

export const isField = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=file])");

/** The commands of an element and of those around it. For one key, the innermost holds. */
export function commandsAt(element) {
  const commands = new Map();
  const start = element === document.body ? document.querySelector("main") : element;
  for (let place = start; place; place = place.parentElement) {
    for (const one of (place.commands ?? []).filter(Boolean)) {
      if (!commands.has(one.key)) commands.set(one.key, one);
    }
  }
  return [...commands.values()];
}

/** In a field, letters and the keys that edit text belong to the field. */
export function worksAt(element, { key }) {
  if (!isField(element)) return key !== "Space" || !element.matches("button, input, summary");
  if (/^Ctrl\+(Shift\+)?[zy]$/.test(key)) {
    return element.matches("input") && element.value === element.defaultValue;
  }
  if (/^(Page|Arrow(Up|Down))/.test(key)) return element.matches("input");
  return /^(Ctrl\+|Escape|\\)/.test(key) || (key === "Enter" && !element.matches("textarea"));
}

function nameOf(event) {
  const key = event.key === " " ? "Space" : event.key;
  const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  const hasShift = event.shiftKey && (key.length > 1 || hasControl);
  const letter = key.length === 1 ? key.toLowerCase() : key;
  return `${hasControl ? "Ctrl+" : ""}${hasShift ? "Shift+" : ""}${letter}`;
}

/** Whether the key was a command. */
function obey(event) {
  const element = document.activeElement;
  const name = nameOf(event);
  if (event.altKey && event.key.length > 1) return false; // Alt and an arrow is the browser's.
  const found = commandsAt(element).find((one) => one.key === name && worksAt(element, one));
  found?.run();
  return Boolean(found);
}

let typedAhead = [];

/** A key that comes while an edit is under way waits, and then acts on what is drawn next. */
export function replayKeys() {
  if (performance.now() - typedAhead[0]?.timeStamp > MAX_TYPE_AHEAD || app.gone) typedAhead = [];
  while (typedAhead.length && !app.busy) {
    const event = typedAhead.shift();
    const element = document.activeElement;
    if (obey(event)) continue;
    if (event.key === "Enter") {
      element.form && element.matches("input") ? element.form.requestSubmit() : element.click();
    } else if (isField(element) && !event.ctrlKey && !event.metaKey) {
      if (event.key === "Backspace") document.execCommand("delete");
      else if (event.key.length === 1) document.execCommand("insertText", false, event.key);
    }
  }
}

/** After a refusal, the keys that follow were meant for a page that has not come. */
export function dropKeys() {
  typedAhead = [];
}

export function onKey(event) {
  if (event.isComposing || !event.key) return;
  const isOurs = /^(.|Enter|Backspace|Escape|Arrow\w+)$/.test(event.key) && !event.altKey;
  const isBrowsers = (event.ctrlKey || event.metaKey) && !/^[zy]$/i.test(event.key);
  if (app.busy && isOurs && !isBrowsers && !event.target.matches("textarea, .free input")) {
    if (!event.repeat) typedAhead.push(event);
    event.preventDefault();
  } else if (obey(event)) {
    event.preventDefault();
  }
}
