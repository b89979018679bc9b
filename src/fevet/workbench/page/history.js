// The view of the history, beside the exports, the training and the project's settings.
import { address, counted, el, tag } from "../../report/drawing/dom.js";
import { app, edit, perform, say, withView } from "./app.js";
import { choose, form } from "./dialogs.js";
import { button } from "./parts.js";
import { call, download } from "./server.js";

export const changedForm = ({ ancestor, set, before, after }) =>
  el(
    "a.ipa",
    { href: address("sets", set, { ancestor }), title: `Set ${set} in ${ancestor}`, tabIndex: -1 },
    `${before || "none"} → ${after || "none"}`,
  );

function step(one) {
  const rest = one.forms_changed - one.forms.length;
  const cell = ({ place, before, after }) =>
    el("li", el("small", place), " ", el("span.ipa", `${before || "empty"} → ${after || "empty"}`));
  const conflict = ({ message, cognateset_id: set }) =>
    el("li", message, " ", set && el("a.stop", { href: address("sets", set) }, `set ${set}`));
  return el(
    "details.step",
    { key: one.number, marks: { undone: one.undone } },
    el(
      "summary.stop",
      el("small.number", one.number),
      el(
        "span",
        el("span.description", one.description),
        " ",
        one.undone && tag("undone"),
        one.forms_changed > 0 && tag(counted(one.forms_changed, "proto-form")),
        one.conflicts.length > 0 && tag(counted(one.conflicts.length, "conflict")),
      ),
      el("small", one.time),
    ),
    el("ul.words.bad", one.conflicts.map(conflict)),
    el("ul.words", one.cells.map(cell)),
    !one.forms_changed && el("p.forms.quiet", "No proto-form changed."),
    el("p.forms", one.forms.map(changedForm), rest > 0 && ` and ${rest} more`),
  );
}

async function exportFile(name) {
  say(`Making ${name}…`);
  try {
    await download(name);
    say(`Made ${name}. It is among your browser’s downloads.`);
  } catch (error) {
    say(error.message, true);
  }
}

function takeFile(kind) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => {
    const [file] = input.files;
    const reader = new FileReader();
    reader.onload = () => {
      edit("take_file", { kind, name: file.name, content: reader.result.split(",").at(-1) });
    };
    reader.readAsDataURL(file);
  });
  input.click();
}

function train() {
  const fields = [{ name: "language", label: "Language", options: app.frame.languages }];
  const hint = "It runs in the background. This language’s words are then predicted with it.";
  form("Train the Transformer", fields, (values) => perform(() => call("train", values)), hint);
}

function frontMatter({ title, author, introduction }) {
  const fields = [
    { name: "title", label: "Title", value: title },
    { name: "author", label: "Author", value: author },
    { name: "introduction", label: "Introduction", value: introduction, kind: "long", rows: 10 },
  ];
  form("The dictionary’s first page", fields, (_, changed) => edit("set_front_matter", changed));
}

function spelling(languages) {
  const find = (query) => ({ items: languages.filter((x) => x.title.toLowerCase().includes(query.toLowerCase())) });
  const hint = "Each row has a spelling and its sounds. Your source is then read again, and your corrections stay.";
  choose("The profile of", find, ({ id, title }) =>
    withView("profile", { id }, ({ text }) => {
      const fields = [{ name: "text", label: "Profile", value: text, kind: "table", rows: 14 }];
      form(
        `The profile of ${title}`,
        fields,
        (values) => edit("set_profile", { ...values, language: id || null }),
        hint,
      );
    }),
  );
}

function settings(view) {
  const text = (label, name, hint) =>
    action(`${label}…`, () => {
      const fields = [{ name: "text", label, value: view.texts[name], kind: "table", rows: 12 }];
      form(label, fields, (values) => edit(`set_${name}`, values), hint);
    });
  const ask = (title, field, name) => action(`${title}…`, () => form(title, [field], (values) => edit(name, values)));
  const witnesses = () => {
    const fields = view.witnesses.map((x) => ({ name: x.id, label: x.name, value: x.used, kind: "check" }));
    const submit = (used) => edit("set_options", { without: Object.keys(used).filter((id) => !used[id]) });
    form("The languages that are witnesses", fields, submit);
  };
  return [
    action("Propose again", () => edit("propose_again"), "Renews fevet’s sets, alignments and patterns. Yours stay."),
    text("Tree", "tree", `In Newick, as in ((A,B)Subgroup,C)${view.ancestor_in_tree}; Each named node is an ancestor.`),
    text(
      "Affixes",
      "affixes",
      "A first line Language,Affix and then a line for each, such as Maori,whaka- or Maori,-tia.",
    ),
    text("Bibliography", "bibliography", "In BibTeX. The words’ sources may cite its keys."),
    action("Spelling…", () => spelling(view.spellings)),
    ask(
      "Sounds that count as one",
      { name: "groups", label: "As in i=j u=w", value: view.equivalents, kind: "ipa" },
      "set_equivalents",
    ),
    action("Witnesses…", witnesses),
    ask("Rename the ancestor", { name: "ancestor", label: "Name", value: view.ancestor }, "set_options"),
    ask("Add a language", { name: "name", label: "Name" }, "add_language"),
  ];
}

const action = (label, run, title = null) => button(label, run, { marks: { stop: true }, title });

export function historyView(view) {
  const { undo, redo } = app.frame;
  return el(
    "main",
    { commands: [] },
    el(
      ".centre.group",
      el("h1", "History"),
      el("p.quiet", `Every edit is saved at once in ${view.folder}`),
      el(
        ".buttons",
        undo && action(`Undo: ${undo}`, () => edit("undo")),
        redo && action(`Redo: ${redo}`, () => edit("redo")),
      ),
      view.steps.length ? view.steps.map(step) : el("p", "There is no edit yet."),
      view.earlier &&
        el("p", el("a.stop", { href: address("history", null, { before: view.earlier }) }, "Earlier edits")),
    ),
    el(
      "aside.menu.group",
      el("h2", "Export"),
      view.exports.map(({ name, label }) => action(label, () => exportFile(name), name)),
      action("The dictionary’s title and introduction…", () => frontMatter(view.front_matter)),
      el("h2", "Take in"),
      action("More words, or a wordlist from EDICTOR…", () => takeFile("add")),
      action("A table of decisions…", () => takeFile("take_decisions")),
      el("h2", "Project"),
      settings(view),
      el("h2", "Predictions"),
      view.can_train ? action("Train the Transformer…", train) : el("p", "Training needs PyTorch."),
      view.trained.length > 0 && el("p.quiet", `Trained for ${view.trained.join(", ")}.`),
    ),
  );
}
