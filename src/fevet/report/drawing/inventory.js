// The charts of a proto-language's sounds.
import { el, proto } from "./dom.js";

function chart({ name, columns, rows }) {
  const sound = ({ text, count, decided }) =>
    el("span", { title: `${count} times in the proto-forms` }, proto(text, !decided), " ");
  return el(
    "table.chart",
    { "aria-label": name },
    el(
      "tr",
      el("th"),
      columns.map((column) => el("th", { title: column }, columns.length > 4 ? `${column.slice(0, 3)}.` : column)),
    ),
    rows.map((row) =>
      el(
        "tr",
        el("th", row.name),
        row.cells.map((sounds) => el("td", sounds.map(sound))),
      ),
    ),
  );
}

export const inventory = (charts) => el("section.inventory", el("h2", "Inventory"), charts.map(chart));
