const { kind, rows, correspondences, cases, sets, names, protos, colours } = JSON.parse(byId("data").textContent);
const colour = new Map(colours);
const cited = new Map(sets.map(([key, ...rest]) => [key, rest]));
const star = (language) => (protos.includes(language) ? "*" : "");
const fullNames = new Map(names);
const named = (language) => fullNames.get(language) || language;
const PAGE = 200;
const SURE = 0.8;
const SETS_SHOWN = 12;

function sound(text, marked) {
  const element = make("span", marked ? "sound unsure" : "sound", text);
  element.style.background = (colour.get(text) || "#ffffff") + "99";
  return element;
}

const word = (sounds, star, marked) =>
  make("span", "word", star, ...sounds.map((s, i) => sound(s, marked(i))));
const unsure = (row) => (i) => (kind === "audit" ? i === row.offending : row.shares[i] < SURE);

function value(row) {
  if (row.value === null) return "";
  if (kind === "audit") return row.value.toFixed(1);
  const meter = make("meter");
  meter.value = row.value;
  return make("span", "word", meter, row.value.toFixed(2));
}

const text = (name, key) => ({ name, key, show: key });
const predicted = {
  name: kind === "audit" ? "Expected" : "Prediction",
  key: (row) => row.predicted.join(""),
  show: (row) => word(row.predicted, "*", kind === "audit" ? () => false : unsure(row)),
};
const attested = {
  name: rows.some((row) => star(row.language)) ? "In the data" : "Attested",
  key: (row) => row.attested.join(""),
  show: (row) => word(row.attested, star(row.language), (i) => i === row.offending),
};
const columns = [
  text("Set", (row) => row.set),
  text("Language", (row) => named(row.language)),
  ...(rows.some((row) => row.gloss) ? [text("Concept", (row) => row.gloss)] : []),
  ...{ predict: [predicted], evaluate: [predicted, attested], audit: [attested, predicted] }[kind],
  { name: kind === "audit" ? "Suspicion" : "Probability", key: (row) => row.value ?? 0, show: value },
  ...(kind === "audit" ? [text("Cause", (row) => row.cause), text("Form", (row) => row.form)] : []),
  { ...text("Notes", (row) => row.notes.join("; ")), className: "notes" },
];

const line = (tag, cells) => make("tr", "", ...cells.map((cell) => make(tag, "", cell)));

function showSet(key) {
  const [gloss, words] = cited.get(key);
  const lines = words.map(([language, sounds]) => line("td", [named(language), word(sounds, star(language), () => false)]));
  byId("set-words").replaceChildren(make("h2", "", `Set ${key}`, gloss ? ` ‘${gloss}’` : ""), make("table", "", ...lines));
  byId("set").showModal();
}

function link(key) {
  if (!cited.has(key)) return key;
  const anchor = make("a", "set", key);
  anchor.href = "#set";
  anchor.title = cited.get(key)[0];
  anchor.addEventListener("click", (event) => {
    event.preventDefault();
    showSet(key);
  });
  return anchor;
}

/** The first few entries, and a button that shows the others. */
function some(entries, show) {
  const listed = (from, to) => entries.slice(from, to).flatMap((entry, i) => [from + i ? ", " : "", ...show(entry)]);
  const list = make("span", "", ...listed(0, SETS_SHOWN));
  if (entries.length > SETS_SHOWN) {
    const more = make("button", "others", `and ${entries.length - SETS_SHOWN} more`);
    more.addEventListener("click", () => {
      const shown = list.querySelectorAll("a").length;
      more.replaceWith(...listed(SETS_SHOWN));
      list.querySelectorAll("a")[shown]?.focus();
    });
    list.append(more);
  }
  return list;
}

function counts(row, [own, , numbers]) {
  if (!numbers.length) return [line("td", ["This column is not compared, so it has no correspondences."])];
  const mark = (language, has) => (has === "-" ? "" : star(language));
  const lines = numbers.map((number) => {
    const [language, has, context, count, total, outcome, list] = correspondences[number];
    const all = cases[list].flatMap(([sound, ...keys]) => keys.map((key) => [key, sound]));
    return line("td", [
      named(language),
      word([has], mark(language, has), () => false),
      context === "_" ? "anywhere" : context,
      `${count} of ${total}`,
      some(all.filter(([, sound]) => sound === outcome), ([key]) => [link(key)]),
      some(all.filter(([, sound]) => sound !== outcome), ([key, other]) => [link(key), ` (${mark(row.language, other)}${other})`]),
    ]);
  });
  const target = `${named(row.language)} has ${mark(row.language, own)}${own}`;
  return [line("th", ["Witness", "Has", "Context", target, "Supporting sets", "Contradicting sets"]), ...lines];
}

function alignment(row) {
  const grid = make("table", kind === "audit" ? "grid" : "grid predicted");
  const table = make("table", "counts");
  const choose = (chosen) => {
    for (const tr of grid.rows) [...tr.cells].forEach((td, i) => td.classList.toggle("chosen", i === chosen + 1));
    table.replaceChildren(...counts(row, row.columns[chosen]));
  };
  const own = (kind === "audit" ? star(row.language) : "*") + named(row.language);
  const add = (label, pick) => {
    const cells = row.columns.map((column, i) => {
      const td = make("td", "", pick(column));
      pressable(td, () => choose(i));
      td.tabIndex = label === own ? 0 : -1;
      return td;
    });
    grid.append(make("tr", "", make("th", "", label), ...cells));
  };
  const languages = new Set(row.columns.flatMap(([, , numbers]) => numbers.map((n) => correspondences[n][0])));
  for (const language of languages) {
    const whole = Object.hasOwn(row.whole, language) ? ` ${row.whole[language]}` : "";
    add(star(language) + named(language) + whole, ([, , numbers, aside]) => {
      const affix = aside.find(([own]) => own === language);
      if (affix) return make("span", "sound notes", `(${affix[1]})`);
      const found = numbers.map((n) => correspondences[n]).find((c) => c[0] === language);
      return sound(found ? found[1] : "-");
    });
  }
  const marked = ([own, position]) => own !== "-" && unsure(row)(position);
  add(own, (column) => sound(column[0], marked(column)));
  // An affix has no correspondences, so the table opens on the first doubtful column that has some.
  const compared = row.columns.filter(([, , numbers]) => numbers.length);
  choose(Math.max(0, row.columns.indexOf(compared.find(marked) ?? compared[0])));
  const chosen = row.witnesses > languages.size ? ` These are the ${languages.size} most informative of ${row.witnesses} witnesses.` : "";
  return make("div", "panes", make("div", "", grid, make("small", "notes", `Click a column.${chosen}`)), table);
}

function evidence(row) {
  const others = row.alternatives.map(([sounds, p]) => `*${sounds.join(" ")} (${p.toFixed(2)})`);
  const cell = make("td", "", row.columns.length ? alignment(row) : "No evidence is stored with these predictions.");
  if (others.length) cell.append(make("div", "", "Alternatives: " + others.join(", ")));
  if (row.where) cell.prepend(make("div", "where", `To correct it: ${row.where}`));
  cell.colSpan = columns.length;
  return make("tr", "evidence", cell);
}

function item(row) {
  const tr = make("tr", "item", ...columns.map((column) => make("td", column.className, column.show(row))));
  pressable(tr, () => {
    const open = tr.getAttribute("aria-expanded") === "true";
    tr.setAttribute("aria-expanded", !open);
    if (open) tr.nextSibling.remove();
    else tr.after(evidence(row));
  });
  return tr;
}

let matching = [];
let shown = 0;

function showMore() {
  byId("words").tBodies[0].append(...matching.slice(shown, shown + PAGE).map(item));
  shown = Math.min(shown + PAGE, matching.length);
  byId("more").hidden = shown === matching.length;
  byId("count").textContent = `${matching.length} of ${rows.length} words`;
}

function searchable(row) {
  const words = [row.predicted.join(""), row.attested.join("")];
  return fold([row.set, row.form, row.gloss, row.language, named(row.language), ...words].join("\n"));
}

function refresh() {
  const search = fold(byId("search").value);
  const language = byId("language").value;
  const least = Number(byId("least")?.value ?? 0);
  matching = rows.filter(
    (row) =>
      (!language || row.language === language) &&
      (!least || row.value >= least) &&
      (!byId("wrong")?.checked || row.wrong) &&
      searchable(row).includes(search),
  );
  byId("words").tBodies[0].replaceChildren();
  shown = 0;
  showMore();
}

const collator = new Intl.Collator(undefined, { numeric: true });
const header = byId("words").tHead.rows[0];
for (const { name, key } of columns) {
  const th = make("th", "", make("button", "", name));
  th.onclick = () => {
    const sign = th.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of header.cells) other.removeAttribute("aria-sort");
    th.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    rows.sort((a, b) => sign * (typeof key(a) === "number" ? key(a) - key(b) : collator.compare(key(a), key(b))));
    refresh();
  };
  header.append(th);
}
for (const language of [...new Set(rows.map((row) => row.language))].sort((a, b) => collator.compare(named(a), named(b)))) {
  byId("language").add(new Option(named(language), language));
}
for (const table of document.querySelectorAll(".summary table")) {
  const [head, ...body] = table.rows;
  [...head.cells].forEach((th, i) => {
    let sign = 1;
    const key = (row) => row.cells[i].textContent;
    const order = (a, b) => (isNaN(key(a) - key(b)) ? collator.compare(key(a), key(b)) : key(a) - key(b));
    pressable(th, () => {
      sign = -sign;
      head.after(...body.filter((row) => row.cells[0].textContent !== "mean").sort((a, b) => sign * order(a, b)));
    });
  });
}
addEventListener("beforeprint", () => {
  while (shown < matching.length) showMore();
});
byId("filters").oninput = refresh;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("set").addEventListener("click", (event) => {
  if (event.target === byId("set")) byId("set").close();
});
byId("more").onclick = showMore;
refresh();
