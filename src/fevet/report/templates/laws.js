const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 24;

const row = (...cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell)));

function setLink(number) {
  const [id, gloss, members] = data.sets[number];
  const link = make("a", "", gloss ? `${id} ‘${gloss}’` : id);
  link.href = "#set";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const dialog = document.getElementById("set");
    const words = members.map(([language, word]) => row(data.languages[language], word));
    dialog.lastChild.replaceChildren(make("h2", "", `Set ${link.textContent}`), make("table", "list", ...words));
    dialog.showModal();
  });
  return link;
}

/** Fill `holder` with the first items, and return it with a button for more. */
function paged(holder, items, show, size) {
  const more = make("button", "");
  let shown = 0;
  const next = () => {
    holder.append(...items.slice(shown, (shown += shown ? 10 * size : size)).map(show));
    more.textContent = `Show more of ${items.length - shown}`;
    more.hidden = shown >= items.length;
  };
  more.addEventListener("click", next);
  next();
  return [holder, more];
}

/** The two words in columns. Odd cells are the ancestor's sounds, even ones the gaps between. */
function aligned(daughter, [number, start, end, outcome], wrong) {
  const [first, last] = start === end ? [2 * start, 2 * start] : [2 * start + 1, 2 * end - 1];
  const above = row(data.stars[number]), below = row(daughter.star);
  daughter.reflexes[number].split("\t").forEach((reflex, cell) => {
    const here = cell >= first && cell <= last ? "here" : "";
    if (cell % 2 === 0 && !reflex && !(here && start === end)) return;
    above.append(make("td", here, cell % 2 ? data.sources[number][(cell - 1) / 2] : "-"));
    below.append(make("td", here, reflex || "-"));
  });
  const note = make("div", "notes", setLink(number), wrong ? `, expected ${outcome}` : "");
  const whole = daughter.whole[number];
  const words = whole ? make("div", "notes", `${data.stars[number]}${whole[0]} > ${daughter.star}${whole[1]}`) : "";
  return make("div", wrong ? "case wrong" : "case", make("table", "", above, below), words, note);
}

const CONTENTS = {
  law(d, i) {
    const daughter = data.daughters[d];
    return ["Examples", "Exceptions", "Exceptions that would be regular without it"].flatMap((title, k) => {
      const cases = daughter.laws[i][k];
      const cards = paged(make("div", "cases"), cases, (one) => aligned(daughter, one, k > 0), PAGE);
      return cases.length ? [make("h3", "", `${title} (${cases.length})`), ...cards] : [];
    });
  },
  derivations(d) {
    const { star, expected, stages, notes, reflexes, whole, illegible } = data.daughters[d];
    const head = make("tr", "", ...["Set", "From", "Expected", "Attested", "Notes"].map((name) => make("th", "", name)));
    const line = (number) => {
      const attested = reflexes[number]?.replaceAll("\t", "");
      const kind = attested === expected[number] ? "" : "irregular";
      const [source, reflex] = whole[number] ?? [data.sources[number].join(""), attested];
      const cell = attested ? make("span", kind, star + reflex) : make("span", "notes", illegible.includes(number) ? "illegible" : "no word");
      return row(setLink(number), data.stars[number] + source, [...stages[number], "*" + expected[number]].join(" > "), cell, make("span", "notes", notes[number]));
    };
    return paged(make("table", "list", head), [...expected.keys()], line, 200);
  },
  unsupported() {
    const line = ([number, places]) => {
      const sounds = data.sources[number].map((sound, i) => (places.includes(i) ? make("mark", "", sound) : sound));
      return row(make("span", "", data.stars[number], ...sounds), setLink(number));
    };
    return paged(make("table", "list"), data.unsupported, line, 200);
  },
  pattern: (i) => paged(make("div", ""), data.patterns[i], (number) => make("div", "", setLink(number)), PAGE),
};

function fill(details) {
  const [kind, ...numbers] = details.id.split("-");
  if (kind && details.children.length === 1) details.append(make("div", "inner", ...CONTENTS[kind](...numbers)));
}
document.addEventListener("toggle", (event) => fill(event.target), true);

function follow() {
  const law = document.getElementById(location.hash.slice(1));
  if (!law?.matches(".law")) return;
  for (let details = law; details; details = details.parentElement.closest("details")) details.open = true;
  fill(law);
  law.scrollIntoView();
}
addEventListener("hashchange", follow);
// A link to the law that the address already names changes nothing, but must open it again.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) follow();
});

/** Say above the opened law which laws the cases of the clicked cell belong to. */
function explain(cell) {
  const [change, shares, sets] = JSON.parse(cell.dataset.cell);
  const parts = shares.flatMap(([id, regular, count], i) => {
    if (!id) return [i ? "; " : "", `${count} under no law of their own`];
    const link = make("a", "", byId(id).querySelector(".rule").textContent);
    link.href = `#${id}`;
    return [i ? "; " : "", `${count} ${regular ? "by" : "against"} `, link];
  });
  const links = paged(make("div", ""), sets, (number) => make("div", "", setLink(number)), PAGE);
  const list = make("details", "", make("summary", "", "The set of each"), ...links);
  document.querySelector(".cell")?.remove();
  byId(cell.hash.slice(1)).before(make("div", "cell", make("p", "", `The table counts ${sets.length} of ${change}: `, ...parts, "."), list));
}
for (const cell of document.querySelectorAll("[data-cell]")) cell.addEventListener("click", () => explain(cell));
addEventListener("beforeprint", () => document.querySelector(".cell")?.remove());
follow();
