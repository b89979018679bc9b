// The view of words: a concept's words, with a card for each set.
import { wordTags } from "../../report/drawing/alignment.js";
import { address, counted, el, gloss, protoForm, tag } from "../../report/drawing/dom.js";
import { sideList } from "../../report/drawing/lists.js";
import { go } from "./app.js";
import { command } from "./keys.js";
import { firstSuggestion, paging, suggestions } from "./parts.js";
import { addWord, isTicked, mergeCommand, splitCommands, wordCommands } from "./words.js";

export const AUTOMATIC = tag("automatic", "fevet has proposed this set. Checking it makes it yours.");

function wordRow(word, asked) {
  const open = () => word.set && go(address("sets", word.set, { word: word.id }));
  return el(
    "tr.stop",
    {
      key: `${word.id} ${word.morpheme}`,
      "data-id": `${word.id} ${word.morpheme ?? ""}`,
      "data-first": asked.word === word.id || null,
      marks: { ticked: isTicked(word) },
      onDblClick: open,
      commands: [word.set && command("Enter", "Open set", open), ...wordCommands(word), ...splitCommands(word)],
    },
    el("th.language", { title: word.language }, word.language),
    el("td.ipa", word.spelling),
    el("td", word.cited !== word.spelling && el("span.ipa.quiet", word.cited), " ", wordTags(word)),
  );
}

function card(set, view, asked) {
  const elsewhere = set.size - set.words.length;
  return el(
    "section.card.group",
    { key: set.id, commands: [mergeCommand(set, view.id)] },
    el(
      "a.stop.head",
      { href: address("sets", set.id), "data-id": `set ${set.id}` },
      `Set ${set.id} `,
      protoForm(set),
      " ",
      set.automatic && AUTOMATIC,
      elsewhere > 0 && el("small", ` and ${counted(elsewhere, "word")} with other glosses`),
    ),
    el(
      "table",
      set.words.map((word) => wordRow(word, asked)),
    ),
  );
}

export function conceptView(view, asked) {
  const { list } = view;
  const commands = [
    command("a", "Add word", () => addWord(view.gloss)),
    ...firstSuggestion(view.suggestions),
    ...paging("words", list),
  ];
  const label = (concept) => el("span", concept.gloss || "(no gloss)");
  const loose = el(
    "section.card.group",
    { key: "" },
    el(".head.quiet", "In no set"),
    el(
      "table",
      view.loose.map((word) => wordRow(word, asked)),
    ),
  );
  return el(
    "main",
    { commands },
    sideList("words", `Concept ${list.place} of ${list.total}`, list, view.id, label),
    el(
      ".centre",
      el("h1", gloss(view.gloss) || "Words without a gloss"),
      el(
        ".cards",
        view.sets.map((set) => card(set, view, asked)),
        view.loose.length > 0 && loose,
      ),
      view.more_sets > 0 && el("p.quiet", `${view.more_sets} more sets are in the view of sets.`),
    ),
    el(
      "aside",
      suggestions(view.suggestions),
      view.missing.length > 0 && [el("h2", "No word in"), el("p.quiet", view.missing.join(", "))],
    ),
  );
}
