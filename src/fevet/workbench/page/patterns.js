// The view of patterns: one pattern with its words, and beside them all that a decision needs.
import { address, counted, el, proto } from "../../report/drawing/dom.js";
import { inventory } from "../../report/drawing/inventory.js";
import { patternLabel, sideList } from "../../report/drawing/lists.js";
import { matrix, SIDES } from "../../report/drawing/matrix.js";
import { edit, go } from "./app.js";
import { choose, form, searching } from "./dialogs.js";
import { VERBATIM, withIpa } from "./ipa.js";
import { command } from "./keys.js";
import { button, paging, status } from "./parts.js";
import { moveColumnCommand } from "./sets.js";
import { wordCommands } from "./words.js";

const field = () => document.querySelector("#decision");

function split(pattern, by) {
  const toNew = (step) => address("patterns", step.new.patterns[0]);
  return edit("split_pattern", { number: pattern.id, ...by }, toNew);
}

function askForContext(pattern) {
  const hint = "Write it as in a law: _ i, e or V _ V or # _. To split by a reflex, go to it in the table.";
  const fields = [{ name: "context", label: "Context", kind: "ipa" }];
  form(`Split pattern ${pattern.id} by a context`, fields, (by) => split(pattern, by), hint);
}

/** A link to only some of the pattern's columns, which one key splits off. */
const narrowing = (pattern, by) => ({
  href: address("patterns", pattern.id, by),
  marks: { stop: true },
  commands: [command("s", "Split these off", () => split(pattern, by))],
});

function patternCommands(pattern, by) {
  const number = pattern.id;
  const merge = (other) => edit("merge_patterns", { number, other: other.id });
  const others = searching({ among: "patterns", id: number });
  const note = [{ name: "note", label: "Note", value: pattern.note, kind: "long" }];
  return [
    by
      ? command("s", "Split these off", () => split(pattern, by))
      : command("s", "Split", () => askForContext(pattern)),
    command("g", "Merge", () => choose(`Merge into pattern ${number}`, others, merge)),
    command("t", "Note", () => form(`Note on pattern ${number}`, note, (x) => edit("edit_pattern", { number, ...x }))),
    pattern.decided && !pattern.follows && command("u", "Undecide", () => edit("decide", { number, sound: null })),
  ].filter(Boolean);
}

function decision(pattern, isNarrowed) {
  const toNext = () => pattern.next_open && address("patterns", pattern.next_open);
  const decide = () => edit("decide", { number: pattern.id, sound: field().value }, toNext);
  const [next, previous] = paging("patterns", pattern.list);
  const commands = [
    command("Enter", "Decide, and go on", decide),
    command("ArrowDown", "Skip", next.run),
    command("ArrowUp", "Back", previous.run),
    command("Escape", "To the words", () => document.querySelector(".centre td.stop").focus()),
  ];
  const input = el("input.ipa", {
    ...VERBATIM,
    id: "decision",
    key: `${pattern.id} ${pattern.typed}`,
    defaultValue: pattern.typed,
    "aria-label": "Proto-sound",
    "data-id": "decision",
    "data-first": !isNarrowed || null,
    marks: { guess: !pattern.decided },
    commands,
  });
  return el(
    ".decision",
    el("span.ipa", "*"),
    withIpa(input),
    button(isNarrowed ? "Decide all" : ["Decide ", el("kbd", "Enter")], decide, {
      marks: { primary: true },
      tabIndex: -1,
    }),
  );
}

function explanation(pattern) {
  const { reason, context } = pattern.explanation;
  const head = el("a", { href: address("patterns", pattern.follows) }, `pattern ${pattern.follows}`);
  return el(
    ".reason",
    el(
      "p",
      "fevet proposes ",
      proto(pattern.proposal, true),
      context && el("span.ipa", ` / ${context}`),
      reason && `: ${reason}`,
      ".",
    ),
    pattern.follows && el("p", "Until you decide it apart, it follows ", head, "."),
    status(pattern.explanation, "Finding the reason…"),
  );
}

function contexts(pattern) {
  const link = ([context, count]) =>
    el("a", narrowing(pattern, { context }), el("span.ipa", context), el("small", count));
  return el(
    "section.contexts.group",
    el("h2", "Contexts"),
    pattern.contexts.map((side) => el("p", side.map(link))),
  );
}

function pages(pattern, by) {
  const link = (page, text) => el("a.stop", { href: address("patterns", pattern.id, { ...by, page }) }, text);
  return (
    pattern.pages > 1 &&
    el(
      "p.pages",
      pattern.page > 1 && link(pattern.page - 1, "← Earlier sets"),
      ` Page ${pattern.page} of ${pattern.pages} `,
      pattern.page < pattern.pages && link(pattern.page + 1, "More sets →"),
    )
  );
}

export function patternView(pattern, asked) {
  if (pattern.pending) return el("main", el(".centre", status(pattern, "Ranking the patterns…")));
  const { context, language, reflex } = asked;
  const by = context ? { context } : language ? { language, reflex } : null;
  const commands = patternCommands(pattern, by);
  const toField = () => {
    field().focus();
    field().select();
  };
  const words = matrix(pattern, innerWidth - SIDES, {
    head: (site) => ({ commands: [moveColumnCommand(site.set, site.column, pattern.id)] }),
    reflex: (name, sound) => narrowing(pattern, { language: name, reflex: sound }),
    word: (site, row) => {
      const open = () => go(address("sets", site.set.id, { word: row.id }));
      const column = moveColumnCommand(site.set, site.column, pattern.id);
      return {
        marks: { stop: true },
        "data-id": `${site.set.id} ${site.column} ${row.id}`,
        onDblClick: open,
        commands: [command("Enter", "Open set", open), column, ...wordCommands(row).slice(0, -1)],
      };
    },
  });
  const narrowed =
    by &&
    el(
      "p.narrowed",
      `${pattern.chosen} of ${counted(pattern.count, "column")}: `,
      el("span.ipa", context ?? `${language} has ${reflex}`),
      " ",
      button("Split these off", commands[0].run),
      " ",
      el("a.stop", { href: address("patterns", pattern.id) }, "Show all"),
    );
  return el(
    "main",
    { commands: [...commands, command("Escape", "To the decision", toField), ...paging("patterns", pattern.list)] },
    sideList("patterns", `${pattern.list.open} open`, pattern.list, pattern.id, patternLabel),
    el(".centre.group", narrowed, words, pages(pattern, by)),
    el(
      "aside",
      el(
        "h1",
        `Pattern ${pattern.id} `,
        el("small", counted(pattern.count, "column"), pattern.decided ? ", decided" : ", open"),
      ),
      decision(pattern, Boolean(by)),
      explanation(pattern),
      pattern.note && el("p.note", pattern.note),
      el(
        ".buttons",
        commands.map((one) => button(one.label, one.run, { tabIndex: -1 })),
      ),
      contexts(pattern),
      inventory(pattern.inventory),
    ),
  );
}
