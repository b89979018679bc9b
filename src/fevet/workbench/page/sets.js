// The view of one set: its alignment to edit, its proto-form, and the words that are predicted.
import { ALIGNMENT_LEGEND, alignment } from "../../report/drawing/alignment.js";
import { address, el, gloss, protoForm, tag } from "../../report/drawing/dom.js";
import { ORIGINS, setLabel, sideList } from "../../report/drawing/lists.js";
import { app, edit, go } from "./app.js";
import { AUTOMATIC } from "./concepts.js";
import { choose, form, searching } from "./dialogs.js";
import { command } from "./keys.js";
import { button, firstSuggestion, paging, percent, setLink, status, suggestions } from "./parts.js";
import { addWord, isTicked, membership, mergeCommand, splitCommands, wordCommands } from "./words.js";

export function moveColumnCommand(set, column, pattern) {
  const asked = { among: "patterns", set: set.id, column, id: pattern };
  const find = searching(asked, [{ title: "A new pattern", id: null }]);
  const { ancestor } = app.frame;
  const move = ({ id }) => edit("move_column", { cognateset_id: set.id, column, number: id, ancestor });
  return command("v", "Move column", () => choose(`Move this column of set ${set.id} to`, find, move));
}

let dragged = null;

/** A sound is moved by Shift and an arrow, or by dragging it along its row. */
function cellProperties(row, cell) {
  const move = (position, steps) => edit("move_sound", { ...membership(row), position, steps });
  const place = row.cells.indexOf(cell);
  const isTarget = () => dragged?.id === row.id && dragged.morpheme === row.morpheme;
  const dropping = {
    onDragOver: (event) => isTarget() && event.preventDefault(),
    onDrop: (event) => {
      event.preventDefault();
      if (isTarget() && place !== dragged.place) move(dragged.position, place - dragged.place);
    },
  };
  if (!cell.position) return { ...dropping, marks: { stop: true }, commands: [] };
  const aside = row.cells.filter((other) => other.position && other.aside !== (other === cell));
  const bracket = () => edit("bracket", { ...membership(row), positions: aside.map((x) => x.position) });
  return {
    ...dropping,
    marks: { stop: true },
    "data-id": `${row.id} ${row.morpheme} ${cell.position}`,
    draggable: true,
    onDragStart: (event) => {
      event.dataTransfer.setData("application/x-sound", cell.text);
      dragged = { id: row.id, morpheme: row.morpheme, position: cell.position, place };
    },
    commands: [
      command("Shift+ArrowLeft", "Left", () => move(cell.position, -1)),
      command("Shift+ArrowRight", "Right", () => move(cell.position, 1)),
      command("b", cell.aside ? "Unbracket" : "Bracket", bracket),
    ],
  };
}

/** The first sets of a list that has `count` in all. */
const links = (ids, count) => [
  ids.map((id) => [setLink(id), " "]),
  count > ids.length && `and ${count - ids.length} more `,
];

function evidenceRows({ sound, witnesses }) {
  if (!witnesses.length) return el("tr.first", el("th.ipa", sound), el("td.quiet", "No other set bears on it."));
  return witnesses.map((one, i) =>
    el(
      "tr",
      { marks: { first: i === 0 } },
      el("th.ipa", i === 0 && sound),
      el(
        "td",
        `${one.language} `,
        el("span.ipa", one.sound, one.context && ` / ${one.context}`),
        `: ${one.count} of ${one.total}`,
        el(
          "div.legend",
          links(one.for, one.count),
          one.against.length > 0 && ["against: ", links(one.against, one.total - one.count)],
        ),
      ),
    ),
  );
}

function prediction(item, set) {
  const others = item.alternatives.map(([word, share]) => `${word} (${percent(share)})`);
  const add = command("a", "Add the attested word", () => addWord(set.gloss, set.id, item.language));
  return el(
    "details.prediction",
    { key: `${set.id} ${item.language}`, commands: [add] },
    el(
      "summary.stop",
      el("span.language", item.language),
      el("span.ipa.guess", `? ${item.word}`),
      el("small", percent(item.probability)),
    ),
    el("p.legend", [`Predicted by ${item.method}`, ...item.warnings].join("; "), "."),
    others.length > 0 && el("p.legend", "Or: ", el("span.ipa.guess", others.slice(0, 3).join(", "))),
    el("table.evidence", item.evidence.map(evidenceRows)),
  );
}

function setCommands(set) {
  const save = (_, changed) => edit("edit_set", { cognateset_id: set.id, ancestor: app.frame.ancestor, ...changed });
  const hint = "It holds for this set alone. Empty it to let the patterns give the form again.";
  const protoField = { name: "proto_form", label: "Segments", value: set.segments, kind: "ipa" };
  const noteField = { name: "note", label: "Note", value: set.note, kind: "long" };
  return [
    command("f", "Proto-form", () => form(`Your proto-form of set ${set.id}`, [protoField], (x) => save(x, x), hint)),
    command("t", "Note", () => form(`Note on set ${set.id}`, [noteField], save)),
    command("c", set.checked ? "Uncheck" : "Checked", () => save({}, { checked: !set.checked })),
    command("a", "Add word", () => addWord(set.gloss, set.id)),
    mergeCommand(set, set.concept),
  ];
}

export function setView(set, asked) {
  const { list, predictions } = set;
  const commands = setCommands(set);
  const concept = address("words", set.concept);
  const firstWord = set.rows.find((row) => row.id === asked.word) ?? set.rows[0];
  const table = alignment(set, {
    column: (column) => ({ commands: [moveColumnCommand(set, column.number, column.pattern)] }),
    row: (row) => ({ commands: [...wordCommands(row), ...splitCommands(row)] }),
    word: (row) => ({
      marks: { stop: true, ticked: isTicked(row) },
      "data-id": `${row.id} ${row.morpheme}`,
      "data-first": row === firstWord || null,
      onDblClick: wordCommands(row)[0].run,
    }),
    cell: cellProperties,
  });
  return el(
    "main",
    {
      commands: [
        ...commands,
        command("w", "", () => go(concept)),
        ...firstSuggestion(set.suggestions),
        ...paging("sets", list),
      ],
    },
    sideList("sets", `Set ${list.place} of ${list.total}`, list, set.id, setLabel),
    el(
      ".centre",
      el(
        "h1",
        `Set ${set.id} `,
        protoForm(set),
        " ",
        el("a", { href: concept, title: "The concept’s words (w)" }, gloss(set.gloss)),
        " ",
        tag(ORIGINS[set.origin]),
        set.automatic && AUTOMATIC,
        set.aligned_by_fevet && tag("aligned by fevet"),
        set.checked && tag("✓ checked"),
      ),
      table,
      ALIGNMENT_LEGEND,
    ),
    el(
      "aside",
      el(
        ".buttons",
        commands.map((one) => button([el("kbd", one.key), one.label], one.run, { tabIndex: -1 })),
      ),
      set.note && [el("h2", "Note"), el("p.note", set.note)],
      suggestions(set.suggestions),
      (predictions.items.length > 0 || predictions.pending || predictions.error) &&
        el(
          "section.group",
          el("h2", "Predicted, not attested"),
          status(predictions, "Predicting the missing words…"),
          predictions.items.map((item) => prediction(item, set)),
        ),
    ),
  );
}
