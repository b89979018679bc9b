// The linguist's rules, which are tried as they are typed, and saved when the field is left.
import { counted, el } from "../../report/drawing/dom.js";
import { app, edit, refresh } from "./app.js";
import { VERBATIM, withIpa } from "./ipa.js";
import { command } from "./keys.js";
import { button, setLink, status } from "./parts.js";

// Rules are tried after a pause in typing of so many milliseconds.
const PAUSE = 250;
const NOTATION = [
  ["*k > tʃ / _ i, e", "before i or e; # is the word’s edge"],
  ["*h > ∅", "a loss; ∅ > e is an insertion"],
  ["*p, *t > b, d / V _ V", "one outcome each; C, V and T are classes"],
  ["*k t > tː", "a cluster"],
  ["front = i, e", "a class of your own, used as [front]"],
  ["then", "starts a new stage; the laws of one stage apply at once"],
  ["[Language]", "starts its laws; those above all languages hold for all"],
  ["% text", "a comment"],
];
let timer;

export function derivedWord(word) {
  const expected = word.expected && el("small", " expected ", el("span.ipa.guess", word.expected));
  const link = setLink(word.set, word.text, word.word);
  link.props.class = "stop ipa";
  return el("li", link, expected);
}

function type(text, saved) {
  app.typedRules = text === saved ? null : { text, saved: app.typedRules?.saved ?? saved };
  app.draw(false);
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE);
}

function save() {
  const typed = app.typedRules;
  if (!typed || typed.isSaving) return;
  typed.isSaving = true;
  const forget = () => {
    if (app.typedRules === typed) app.typedRules = null;
    else if (app.typedRules) app.typedRules.saved = typed.text;
  };
  edit("replace_rules", { text: typed.text, old_text: typed.saved }, forget).then(() => {
    typed.isSaving = false;
  });
}

function effect({ language, unit, mended, broken }) {
  const list = (words, verb, className) =>
    words.count > 0 && [
      el(`p.${className}`, `${language}: ${counted(words.count, unit)} ${verb}`),
      el("ul.words", words.words.map(derivedWord)),
    ];
  return [list(broken, "broken", "bad"), list(mended, "mended", "done")];
}

function effects(trial) {
  if (!trial.effects || !app.typedRules) return null;
  const none = trial.effects.every((one) => !one.mended.count && !one.broken.count);
  return none ? el("p.quiet", "No word is mended or broken.") : trial.effects.map(effect);
}

/** Put the caret at the start of a line. */
export function goToLine(line) {
  const field = document.querySelector("#rules");
  const start = field.value.split("\n", line - 1).join("\n").length + Number(line > 1);
  field.setSelectionRange(start, start);
  field.focus();
  document.querySelector(`.lines > :nth-child(${line})`)?.scrollIntoView({ block: "center" });
}

export function rulesEditor(view) {
  const text = app.typedRules?.text ?? view.rules;
  const trial = !view.trial.of || view.trial.of === text ? view.trial : { pending: true };
  const lines = text.split("\n");
  const leave = () => {
    document.activeElement.blur();
    document.querySelector(".centre .stop")?.focus();
  };
  const field = el("textarea.ipa", {
    ...VERBATIM,
    id: "rules",
    value: text,
    rows: Math.max(lines.length + 1, 12),
    wrap: "off",
    "aria-label": "Your rules",
    placeholder: `For example:\n[${view.id}]\n*k > tʃ / _ i, e\nthen\n*h > ∅`,
    onInput: (event) => type(event.target.value, view.rules),
    onBlur: () => !trial.mistake && document.hasFocus() && save(),
    commands: [command("Ctrl+Enter", "Save the rules", save), command("Escape", "Leave the field", leave)],
  });
  const number = (_, i) => el("div", { marks: { mistaken: trial.line === i + 1 } }, i + 1);
  const copy = () => edit("replace_rules", { text: view.rules_with_laws, old_text: view.rules });
  const keepFocus = { onMouseDown: (event) => event.preventDefault() };
  const state = app.typedRules
    ? [
        el("span.bad", "Not saved yet "),
        button("Save", save, keepFocus),
        " ",
        button("Discard", () => type(view.rules, view.rules), keepFocus),
      ]
    : view.rules_with_laws && button(`Start from fevet’s laws of ${view.name}`, copy);
  return el(
    "aside.rules",
    el(".title", el("h2", "Your rules"), el("span", state)),
    el(".editor", el(".lines", lines.map(number)), withIpa(field)),
    el(
      ".trial.group",
      status(trial, "Trying the rules…"),
      trial.mistake &&
        el(
          "p.bad",
          { role: "alert" },
          trial.line && button(`Line ${trial.line}`, () => goToLine(trial.line)),
          ` ${trial.mistake}`,
        ),
      effects(trial),
      !effects(trial) &&
        el(
          "table.notation",
          NOTATION.map(([rule, meaning]) => el("tr", el("td.ipa", rule), el("td.quiet", meaning))),
        ),
    ),
  );
}
