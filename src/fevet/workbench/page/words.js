// What can be done to a word, wherever it is shown.
import { gloss } from "../../report/drawing/dom.js";
import { app, edit, withView } from "./app.js";
import { choose, form, searching } from "./dialogs.js";
import { command } from "./keys.js";

const SEGMENTS = "Put spaces between the segments, and + between morphemes.";
const named = (word) => `${word.language} ${word.spelling} ${gloss(word.gloss)}`;
export const membership = (word) => ({
  form_id: word.id,
  cognateset_id: word.set,
  morpheme: word.morpheme,
});

const withDetails = (word, use) => withView("word", { id: word.id }, use);

function correct(word) {
  const fields = [
    { name: "segments", label: "Segments", value: word.segments, kind: "ipa" },
    { name: "spelling", label: "Spelling", value: word.spelling, kind: "ipa" },
    { name: "gloss", label: "Gloss", value: word.gloss },
    { name: "source", label: "Source", value: word.source },
    { name: "note", label: "Note", value: word.note, kind: "long", rows: 2 },
    { name: "loan", label: "It is a loan", value: word.loan, kind: "check" },
  ];
  const submit = (_, changed) => edit("edit_word", { form_id: word.id, ...changed });
  form(named(word), fields, submit, `Word ${word.id}, first entered as ${word.original}. ${SEGMENTS}`);
}

function chooseSet(word, morpheme, title) {
  const others = [
    { title: "A new set", isNew: true },
    { title: "No set", id: null },
  ];
  const find = searching({ among: "sets", concept: word.concept, id: word.set ?? "" }, others);
  choose(`Move ${title} to`, find, (set) =>
    set.isNew
      ? edit("new_set", { form_ids: [[word.id, morpheme]] })
      : edit("move_word", { form_id: word.id, cognateset_id: set.id, morpheme }),
  );
}

/** A word of several morphemes first asks which part moves. */
function move(word, morphemes) {
  if (morphemes.length < 2) return chooseSet(word, null, named(word));
  const parts = morphemes.map((title, i) => ({ title, detail: `morpheme ${i + 1}`, morpheme: i + 1 }));
  const whole = { title: morphemes.join("-"), detail: "the whole word", morpheme: null };
  const items = word.morpheme ? [...parts.splice(word.morpheme - 1, 1), ...parts] : [whole, ...parts];
  const find = (query) => ({ items: items.filter((item) => item.title.includes(query)) });
  choose("Which part moves?", find, (part) => chooseSet(word, part.morpheme, part.title));
}

function explain(word) {
  const fields = [{ name: "explanation", label: "Explanation", value: word.explanation }];
  const submit = (values) => edit("edit_member", { ...membership(word), ...values });
  form(`Why is ${named(word)} irregular?`, fields, submit, "The dictionary prints this.");
}

export function wordCommands(word) {
  const form_id = word.id;
  const takeOut = () => edit("move_word", { form_id, cognateset_id: null, morpheme: word.morpheme });
  const doubt = () => edit("edit_member", { ...membership(word), doubtful: !word.doubtful });
  return [
    command("e", "Edit word", () => withDetails(word, correct)),
    command("m", "Move", () => withDetails(word, (details) => move(word, details.morphemes))),
    word.set && command("o", "Out of set", takeOut),
    command("l", word.loan ? "No loan" : "Loan", () => edit("edit_word", { form_id, loan: !word.loan })),
    word.set && command("d", word.doubtful ? "No doubt" : "Doubtful", doubt),
    word.set && command("i", "Explain", () => explain(word)),
    command("Delete", "Remove", () => edit("remove_word", { form_id })),
  ];
}

/** The form never starts with a predicted word, since what is added counts as attested. */
export function addWord(concept, cognateset_id = null, language = "") {
  const fields = [
    { name: "language", label: "Language", value: language, options: app.frame.languages },
    { name: "segments", label: "Segments", kind: "ipa", autofocus: Boolean(language) },
    { name: "spelling", label: "Spelling", kind: "ipa" },
    { name: "gloss", label: "Gloss", value: concept },
    { name: "source", label: "Source" },
  ];
  const title = `Add an attested word${cognateset_id ? ` to set ${cognateset_id}` : ""}`;
  form(title, fields, (values) => edit("add_word", { ...values, cognateset_id }), SEGMENTS);
}

/** The words that are ticked, to be split off together. */
const ticked = new Map();
const keyOf = (word) => JSON.stringify([word.id, word.set, word.morpheme]);
export const isTicked = (word) => ticked.has(keyOf(word));
export const untickAll = () => ticked.clear();

export function splitCommands(word) {
  const tick = () => {
    if (!ticked.delete(keyOf(word))) ticked.set(keyOf(word), word);
    app.draw(false);
  };
  const split = () => {
    const words = ticked.size ? [...ticked.values()] : [word];
    ticked.clear();
    if (words.every((one) => one.set && one.set === words[0].set)) {
      return edit("split_set", { cognateset_id: words[0].set, form_ids: words.map((one) => one.id) });
    }
    return edit("new_set", { form_ids: words.map((one) => [one.id, one.morpheme ?? null]) });
  };
  const label = ticked.size ? `New set of ${ticked.size} ticked` : "New set";
  return [command("Space", "Tick", tick), command("s", label, split)];
}

export function mergeCommand(set, concept) {
  const find = searching({ among: "sets", concept, id: set.id });
  const merge = (other) => edit("merge_sets", { cognateset_id: set.id, other_id: other.id });
  return command("g", "Merge sets", () => choose(`Merge into set ${set.id}`, find, merge));
}
