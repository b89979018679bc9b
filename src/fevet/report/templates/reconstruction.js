const PAGE = 300;
const starred = (segments) => (segments.length ? "*" + segments.join(" ") : "∅");
const same = (a, b) => a.join(" ") === b.join(" ");
const cells = new Map(data.cells.map(([sound, ...cell], order) => [sound, { cell, order }]));
const tr = (tag, ...contents) => make("tr", "", ...contents.map((content) => make(tag, "", content)));
const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const opened = new Set();
let chosen = null;
let limit = PAGE;

function link(text, label, action) {
  const button = make("button", "link", text);
  button.setAttribute("aria-label", label);
  button.onclick = action;
  return button;
}

function refreshSounds() {
  for (const pattern of data.patterns) {
    pattern.sounds = soundsOf(pattern);
    pattern.changed = !same(pattern.sounds, soundsOf(pattern, "loaded"));
  }
  for (const set of data.sets) {
    set.columns = set.patterns.map((number) => patterns.get(number));
    const sounds = set.columns.flatMap((pattern) => pattern.sounds);
    set.form = set.own ?? (sounds.length ? sounds : set.standIn);
    set.spelled = !set.own && sounds.length > 0;
    set.changed = !set.own && set.columns.some((pattern) => pattern.changed);
    set.lone = set.columns.filter((pattern) => !pattern.recurs).length;
  }
}

function drawCharts() {
  const counts = new Map();
  for (const sound of data.sets.flatMap((set) => set.form)) counts.set(sound, (counts.get(sound) ?? 0) + 1);
  const place = (sound) => cells.get(sound) ?? { cell: ["Others", "symbols", ""], order: Infinity };
  const sounds = [...counts.keys()].sort((a, b) => place(a).order - place(b).order || 0);
  const having = (...cell) => sounds.filter((sound) => cell.every((x, i) => x === null || place(sound).cell[i] === x));
  const charts = data.charts.filter(([name]) => having(name).length).map(([name, [rows, columns]]) => {
    const used = columns.filter((column) => having(name, null, column).length);
    const lines = rows.filter((row) => having(name, row).length).map((row) => {
      const entry = (sound) => make("span", "", `*${sound} `, make("small", "", counts.get(sound)));
      return make("tr", "", make("th", "", row), ...used.map((column) => make("td", "", ...having(name, row, column).map(entry))));
    });
    return make("table", "", make("caption", "", name), used[0] ? tr("th", "", ...used) : "", ...lines);
  });
  byId("charts").replaceChildren(...charts);
}

function conflict(pattern) {
  const total = pattern.known.reduce((sum, [, n]) => sum + n, 0);
  const others = pattern.known.filter(([sounds]) => !same(sounds, pattern.sounds));
  const against = others.reduce((sum, [, n]) => sum + n, 0);
  if (same(pattern.sounds, pattern.proposal) || 2 * against <= total) return "";
  return ` Your proto-forms have ${starred(others[0][0])} in ${others[0][1]} of ${total}.`;
}

function patternRow(pattern) {
  const input = make("input");
  input.setAttribute("aria-label", `Proto-sound of pattern ${pattern.number}`);
  Object.assign(input, { value: pattern.text, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  let typing = false;
  input.oninput = () => {
    decide(pattern, input.value, typing);
    typing = true;
    refresh();
  };
  input.onblur = () => (typing = false);
  input.onkeydown = (event) => {
    const row = { Enter: "nextSibling", ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (row && !event.isComposing) pattern.row[row]?.querySelector("input").focus();
  };
  const reflexes = pattern.reflexes.map((own, i) => {
    const total = own.reduce((sum, [, n]) => sum + n, 0);
    const count = own.length > 1 ? `${own[0][1]}/${total}` : total;
    const td = make("td", "reflex", ...(own.length ? [own[0][0], make("small", "", count)] : ["·"]));
    td.title = `${data.languages[i]}: ${own.map((pair) => pair.join(" ")).join(", ") || "no word"}`;
    return td;
  });
  const number = link(pattern.number, `Sets of pattern ${pattern.number}`, () => choose(pattern));
  pattern.input = input;
  pattern.conflict = make("span", "warning");
  const why = make("td", "why", pattern.context ? make("b", "", pattern.context + " ") : "", pattern.reason, pattern.conflict);
  const start = [number, starred(pattern.proposal), input, pattern.count].map((content) => make("td", "", content));
  return make("tr", "", ...start, ...reflexes, why);
}

function drawPatterns() {
  let shown = data.patterns.filter((x) => x.recurs || x.text || x === chosen || byId("single").checked);
  const bySound = byId("order").value === "sound";
  if (bySound) {
    const head = (x) => patterns.get(x.follows) ?? x;
    const keys = (x) => [cells.get(x.sounds[0])?.order ?? 1e6, x.sounds.join(" "), head(x).number, x.number];
    const compare = (a, b) => a.map((key, i) => (key > b[i]) - (key < b[i])).find(Boolean) ?? 0;
    shown = shown.sort((a, b) => compare(keys(a), keys(b)));
  }
  for (const x of shown) (x.row ??= patternRow(x)).classList.toggle("variant", bySound && Boolean(x.follows));
  byId("patterns").tBodies[0].replaceChildren(...shown.map((x) => x.row));
  markPatterns();
}

function markPatterns() {
  for (const pattern of data.patterns.filter((x) => x.row)) {
    const { input, text } = pattern;
    if (input.value !== text) input.value = text;
    input.placeholder = !text && !same(pattern.sounds, pattern.proposal) ? pattern.sounds.join(" ") || "∅" : "";
    input.setCustomValidity(parse(text) === undefined ? "Type one symbol, or 0 for no sound." : "");
    pattern.conflict.textContent = conflict(pattern);
    pattern.row.classList.toggle("chosen", pattern === chosen);
  }
}

function goTo(pattern) {
  choose(pattern, false);
  pattern.input.focus();
}

function alignment(set) {
  const lines = set.rows.map(([language, row]) => {
    const odd = (i) => set.irregular.some(([own, place]) => own === language && place === set.places[i]);
    return make("tr", "", make("th", "", data.languages[language]), ...row.map((cell, i) => make("td", odd(i) ? "odd" : "", cell)));
  });
  const below = (className, label, content) =>
    make("tr", className, make("th", "", label), ...set.places.map((place) => make("td", "", place === null ? "" : content(set.columns[place]))));
  const sounds = below("proto", set.own ? "By the patterns" : "Proto-sound", (x) => starred(x.sounds));
  const numbers = below("", "Pattern", (x) => link(x.number, `Decide pattern ${x.number}`, () => goTo(x)));
  const note = make("small", "", "Brackets are affixes. A dashed reflex is not its pattern's commonest.");
  const cell = make("td", "", make("table", "alignment", ...lines, sounds, numbers), note);
  cell.colSpan = 4;
  return make("tr", "evidence", cell);
}

function formRows(set) {
  const parts = set.columns.flatMap((x) => {
    if (x.changed) return [make("mark", x.sounds.length ? "" : "lost", x.sounds.join(" ") || "∅")];
    return x.sounds.map((sound) => make("span", "", sound));
  });
  const notes = [
    set.own && "your own",
    !set.own && set.oneBranch && "rests on one branch",
    set.irregular.length && `${set.irregular.length} irregular`,
    set.lone && `${plural(set.lone, "column")} in no pattern`,
  ];
  const form = make("span", "form", "*", ...(set.spelled ? parts : set.form.map((x) => make("span", "", x))));
  const row = tr("td", set.id, form, set.gloss, make("small", "", notes.filter(Boolean).join(", ")));
  row.className = "item";
  row.dataset.form = set.form.join(" ");
  row.setAttribute("aria-expanded", opened.has(set));
  pressable(row, () => {
    const open = !opened.delete(set);
    if (open) opened.add(set);
    row.setAttribute("aria-expanded", open);
    if (open) row.after(alignment(set));
    else row.nextSibling.remove();
  });
  return opened.has(set) ? [row, alignment(set)] : [row];
}

function drawForms() {
  const fits = {
    all: () => true,
    changed: (set) => set.changed,
    odd: (set) => set.irregular.length || set.lone,
    pattern: (set) => set.columns.includes(chosen),
  }[byId("show").value];
  const search = fold(byId("search").value);
  const sets = data.sets.filter((set) => fits(set) && fold([set.id, set.gloss, set.form.join("")].join("\n")).includes(search));
  byId("forms").tBodies[0].replaceChildren(...sets.slice(0, limit).flatMap(formRows));
  byId("more").hidden = sets.length <= limit;
  byId("count").textContent = `${sets.length} of ${plural(data.sets.length, "set")}`;
  const counts = chosen?.reflexes.flatMap((own, i) => (own.length ? [`${data.languages[i]} ${own.map((x) => x.join(" ")).join(", ")}`] : []));
  byId("chosen").replaceChildren(...(chosen ? [make("b", "", `Pattern ${chosen.number}: `), counts.join("; ")] : []));
}

function choose(pattern, filter = true) {
  chosen = filter && chosen === pattern ? null : pattern;
  if (filter || byId("show").value === "pattern") byId("show").value = chosen ? "pattern" : "all";
  if (!pattern.row?.isConnected) drawPatterns();
  markPatterns();
  drawForms();
}

function drawState() {
  const decided = data.patterns.filter((x) => parse(x.text)).length;
  const [changed, open] = [data.sets.filter((set) => set.changed).length, unsaved().length];
  const unclear = data.patterns.filter((x) => parse(x.text) === undefined).map((x) => x.number);
  const parts = [`${plural(decided, "pattern")} decided`, `${plural(changed, "form")} changed`];
  if (open) parts.push(`${open} not yet saved`);
  if (unclear.length) parts.push(`pattern ${unclear.join(", ")}: type one symbol, or 0 for no sound`);
  byId("state").textContent = parts.join(" · ");
  byId("undo").disabled = !steps.length;
  byId("save").disabled = unclear.length > 0;
}

function refresh() {
  refreshSounds();
  markPatterns();
  drawCharts();
  drawForms();
  drawState();
}

const names = data.languages.map((name) => make("span", "language", name));
byId("patterns").tHead.append(tr("th", "No", "Proposal", "Decision", "Count", ...names, "Context and reason"));
byId("order").onchange = byId("single").onchange = drawPatterns;
byId("show").onchange = byId("search").oninput = () => {
  if (byId("show").value !== "pattern") chosen = null;
  markPatterns();
  drawForms();
};
byId("more").onclick = () => {
  limit += PAGE;
  drawForms();
};
byId("save").onclick = () => {
  save();
  drawState();
};
byId("undo").onclick = () => {
  undo();
  refresh();
};
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.key !== "z" || event.target === byId("search")) return;
  event.preventDefault();
  byId("undo").click();
});
window.addEventListener("beforeprint", () => {
  limit = Infinity;
  drawForms();
});
refreshSounds();
drawPatterns();
refresh();
