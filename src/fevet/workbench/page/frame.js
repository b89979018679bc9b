// What stands around every view: the head with the views, and the foot with messages and keys.
import { address, counted, el, render } from "../../report/drawing/dom.js";
import { app, edit, go, perform } from "./app.js";
import { choose, searching } from "./dialogs.js";
import { ARROWS } from "./focus.js";
import { changedForm } from "./history.js";
import { command, commandsAt, isField, worksAt } from "./keys.js";
import { button } from "./parts.js";
import { call } from "./server.js";

export const TITLES = {
  words: "Words",
  sets: "Sets",
  patterns: "Patterns",
  laws: "Laws",
  todo: "To do",
  history: "History and export",
};
const KEY_NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  "Shift+": "⇧",
  Escape: "Esc",
  Delete: "Del",
};
const FORMS_SHOWN = 6;
/** Where the user last was in each view, to come back to. */
export const lastPlaces = new Map();
const placeIn = (name) => address(name, lastPlaces.get(name));

const search = () =>
  choose("Find a word, a gloss, a set or a language", searching(), ({ view, id, word }) =>
    go(address(view, id, { word })),
  );

/** Among the patterns, a decision that is taken back is shown, so that it can be made anew. */
const toPattern = (step) => app.address.name === "patterns" && step.decided && address("patterns", step.decided);
const undo = () => edit("undo", {}, toPattern);
const redo = () => edit("redo", {}, toPattern);

export const EVERYWHERE = [
  ...ARROWS,
  ...Object.keys(TITLES).map((name, i) => command(`${i + 1}`, "", () => go(placeIn(name)))),
  command("/", "", search),
  command("Ctrl+k", "", search),
  command("Ctrl+z", "", undo),
  command("Ctrl+Shift+z", "", redo),
  command("Ctrl+y", "", redo),
];

function ancestorChoice({ ancestor, ancestors }) {
  if (ancestors.length === 1) return el("span.quiet", ancestors[0][1]);
  const onChange = (event) => {
    const { name, asked } = app.address;
    lastPlaces.delete("patterns"); // Each ancestor has its own.
    go(address(name, name === "patterns" ? null : asked.id, { ancestor: event.target.value }));
  };
  return el(
    "select",
    { value: ancestor, onChange, "aria-label": "Ancestor" },
    ancestors.map(([id, name]) => el("option", { value: id }, name)),
  );
}

export function head(frame) {
  if (!frame.ancestors) return el("header", el("b", "fevet"));
  const link = ([name, title], i) =>
    el(
      "a",
      { href: placeIn(name), "aria-current": name === app.address.name },
      title,
      name === "laws" && app.typedRules && el("span.bad", " (not saved)"),
      " ",
      el("kbd", i + 1),
    );
  return el(
    "header",
    el("b", frame.project),
    ancestorChoice(frame),
    el("nav", Object.entries(TITLES).map(link)),
    button(["Find ", el("kbd", "/")], search),
    button("Undo", undo, { disabled: !frame.undo, title: `Ctrl+Z: ${frame.undo}` }),
    button("Redo", redo, { disabled: !frame.redo, title: `Ctrl+Y: ${frame.redo}` }),
  );
}

function message(said) {
  if (!said) return null;
  if (said.text) return el("span", { marks: { bad: said.isError } }, said.text);
  if (!said.number) return ["That changed nothing.", ...said.conflicts.map((one) => one.message)].join(" ");
  const conflicts = el("a.bad", { href: address("history") }, ` ${counted(said.conflicts.length, "conflict")}.`);
  return el(
    "span.forms",
    `${said.description}.`,
    said.conflicts.length > 0 && conflicts,
    said.forms_changed > 0 && ` ${counted(said.forms_changed, "proto-form")} changed: `,
    said.forms.slice(0, FORMS_SHOWN).map(changedForm),
  );
}

function training({ running, text, done, total }) {
  return el(
    "span.training",
    text,
    running && el("progress", total ? { value: done, max: total } : {}),
    button(running ? "Cancel" : "Close", () => perform(() => call("cancel"))),
  );
}

export function foot(frame) {
  return el(
    "footer",
    el(
      ".warnings.bad",
      app.message?.warnings?.map((warning) => el("div", warning)),
    ),
    el(
      ".message",
      { role: "status" },
      message(app.message),
      el("span.working", "Working…"),
      frame.training && training(frame.training),
    ),
    el(".keys", { onMouseDown: (event) => event.preventDefault() }),
  );
}

/** List the commands that hold where the focus is. */
export function drawKeys() {
  const element = document.activeElement;
  const listed = (one) => {
    const key = one.key.replace(/Arrow\w+|Shift\+|Escape|Delete/g, (name) => KEY_NAMES[name]);
    const content = [worksAt(element, one) && el("kbd", key), one.label];
    return button(content, () => app.busy || one.run(), { tabIndex: -1 });
  };
  document.querySelector("header")?.classList.toggle("typing", isField(element)); // Digits are text there.
  const keys = document.querySelector(".keys");
  const commands = commandsAt(element).filter((one) => one.label);
  if (keys) render(commands.map(listed), keys);
}
