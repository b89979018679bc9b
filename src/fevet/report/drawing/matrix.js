// A pattern's words: a row for each language, and its sets side by side with the column marked.
import { soundCell } from "./alignment.js";
import { address, el, gloss, protoForm } from "./dom.js";

/** The width of the panes on both sides of the words, with their margins, in pixels. */
export const SIDES = 500;
const nothing = () => ({});
// Widths in pixels, by which as many sets are put side by side as fit.
const [LETTER, CELL, SET_MARGIN, MIN_SET, LANGUAGES, REFLEXES] = [7.5, 5, 20, 96, 125, 135];

function widthOf(set) {
  const letters = (text = "") => text.replace(/\p{M}/gu, "").length;
  const widest = (length) => Math.max(0, ...set.rows.map(length)) * LETTER;
  const cells = set.columns.map(
    (_, i) => CELL + widest((row) => letters(row.cells[i].text) + (row.cells[i].aside ? 1.5 : 0)),
  );
  const outside = widest((row) => letters(row.before)) + widest((row) => letters(row.after));
  return Math.max(MIN_SET, SET_MARGIN + outside + cells.reduce((a, b) => a + b, 0));
}

function inBands(sites, width) {
  const bands = [[]];
  let free = width - LANGUAGES - REFLEXES;
  for (const site of sites) {
    const needed = widthOf(site.set);
    if (needed > free && bands.at(-1).length) {
      bands.push([]);
      free = width - LANGUAGES;
    }
    bands.at(-1).push(site);
    free -= needed;
  }
  return bands;
}

function setHead(site, properties) {
  const { set } = site;
  return el(
    "th.set",
    { colSpan: set.columns.length + 2 },
    el(
      "a.stop",
      { href: address("sets", set.id), title: `Set ${set.id} ${gloss(set.gloss)}`, ...properties },
      el("span", protoForm(set), " ", el("small", set.id)),
      el("small", gloss(set.gloss)),
    ),
  );
}

function wordCells(site, row, extra) {
  const { set, column } = site;
  if (!row) return el("td.first", { colSpan: set.columns.length + 2 });
  const title = `${row.language} ${row.spelling} ${gloss(row.gloss)}`;
  const uncounted = row.loan || row.doubtful;
  return [
    el("td.first.outside.before", row.before),
    row.cells.map((cell, i) => {
      const marked = set.columns[i].number === column;
      const { marks, ...more } = marked ? extra(site, row) : {};
      return soundCell(cell, { title, ...more, marks: { marked, uncounted, ...marks } });
    }),
    el("td.outside", row.after, row.loan && " loan", row.doubtful && " ?"),
  ];
}

/** The first band also has each language's reflexes in the whole pattern, with their counts. */
function band(sites, pattern, isFirst, extra) {
  const { head = nothing, word = nothing, reflex = nothing } = extra;
  const counts = new Map(isFirst ? pattern.reflexes.map((x) => [x.language, x.counts]) : []);
  const reflexes = (language) =>
    el(
      "td.reflexes",
      counts
        .get(language)
        ?.map(([sound, count]) => el("a", reflex(language, sound), el("span.ipa", sound), el("small", count))),
    );
  const rowsOf = (language) => {
    const words = sites.map((site) => site.set.rows.filter((row) => row.language === language));
    const length = Math.max(Number(counts.has(language)), ...words.map((rows) => rows.length));
    return Array.from({ length }, (_, i) =>
      el(
        "tr",
        el("th.language", { title: language }, i ? "" : language),
        isFirst && (i ? el("td") : reflexes(language)),
        sites.map((site, k) => wordCells(site, words[k][i], word)),
      ),
    );
  };
  return el(
    "table.matrix",
    el(
      "thead",
      el(
        "tr",
        el("th"),
        isFirst && el("th.quiet.legend", "Reflexes"),
        sites.map((site) => setHead(site, head(site))),
      ),
    ),
    el("tbody", pattern.languages.map(rowsOf)),
  );
}

/** `extra` may give further properties to each set's `head`, each `word` and each `reflex`. */
export function matrix(pattern, width, extra = {}) {
  return inBands(pattern.sites, width).map((sites, i) => band(sites, pattern, i === 0, extra));
}
