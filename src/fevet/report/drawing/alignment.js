// The alignment of one set: a row for each word, under the columns' patterns and proto-sounds.
import { address, el, gloss, proto, tag } from "./dom.js";

const nothing = () => ({});

export function soundCell(cell, properties = {}) {
  const { aside, boundary, odd } = cell;
  const marks = { aside, boundary, odd, gap: cell.text === "-", ...properties.marks };
  return el("td.sound", { ...properties, marks }, aside ? `(${cell.text})` : cell.text);
}

export function wordTags(word) {
  return [
    word.loan && tag("loan", "A loan is no evidence."),
    word.doubtful && tag("doubtful", "A doubtful member is no evidence."),
    word.explanation && tag("explained", word.explanation),
    word.note && tag("note", word.note),
  ];
}

/** A rhyme or a cluster has one head, which spans its columns. */
const hasHead = (_, place, columns) => !columns.slice(0, place).some(({ span }, i) => i + span > place);

function columnHead(column, properties) {
  if (!column.pattern) return el("th");
  return el(
    "th",
    { colSpan: column.span },
    el(
      "a.stop",
      { href: address("patterns", column.pattern), title: `Pattern ${column.pattern}`, ...properties },
      el("small", column.pattern),
      proto(column.sound, !column.decided),
    ),
  );
}

/** `extra` may give further properties to each `column`, `row`, `word` and `cell`. */
export function alignment(set, extra = {}) {
  const { column = nothing, row = nothing, word = nothing, cell = nothing } = extra;
  const wordRow = (one) =>
    el(
      "tr",
      { marks: { uncounted: one.loan || one.doubtful }, ...row(one) },
      el("th.language", { title: one.language }, one.language),
      el("td.ipa.spelling", word(one), one.spelling),
      el("td.outside.before", one.before),
      one.cells.map((sound) => soundCell(sound, cell(one, sound))),
      el("td.outside", one.after),
      el(
        "td.about",
        gloss(one.gloss),
        " ",
        wordTags(one),
        " ",
        el("span.quiet", one.source),
        el(".remarks", [one.explanation, one.note].filter(Boolean).join(". ")),
      ),
    );
  return el(
    "table.alignment.group",
    el(
      "thead",
      el(
        "tr",
        el("th.quiet.legend", { colSpan: 3 }, "Pattern and proto-sound"),
        set.columns.filter(hasHead).map((one) => columnHead(one, column(one))),
        el("th", { colSpan: 2 }),
      ),
    ),
    el("tbody", set.rows.map(wordRow)),
  );
}

export const ALIGNMENT_LEGEND = el(
  "p.quiet.legend",
  "A ",
  proto("*sound", true),
  " in this colour is fevet’s proposal. A ",
  el("span.odd", "marked"),
  " reflex is not its language’s usual one in the pattern. What is in (brackets) is not compared.",
);
