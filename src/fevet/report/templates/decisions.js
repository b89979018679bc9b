// The decisions on this page: reading them, undoing them, keeping them over a reload, saving them.
const data = JSON.parse(byId("data").textContent);
const patterns = new Map(data.patterns.map((pattern) => [pattern.number, pattern]));
data.patterns.forEach((pattern, i) => {
  pattern.loaded = pattern.text = data.file.rows[i][data.file.decision];
  pattern.identity = JSON.stringify(pattern.identity);
});

/** As io/decisions.py reads a cell: its segments, null if it is empty, undefined if it is no sound. */
function parse(text) {
  if (!text.trim()) return null;
  const segments = text.normalize("NFC").split(/\s+/).map((x) => x.replace(/^[*∗]+/, "")).filter(Boolean);
  if (segments.length === 1 && data.zeros.includes(segments[0])) return [];
  const silent = (x) => data.zeros.includes(x) || /^[().ˈˌ:ː·ʰʱʷʲˠˤ\p{M}]|[+_#◦→←]|\/$/u.test(x);
  return !segments.length || /[,;~]|^\?+$/.test(text.trim()) || segments.some(silent) ? undefined : segments;
}

/** A pattern has its own decision, or that of the pattern which it follows, or its proposal. */
function soundsOf(pattern, field = "text") {
  return parse(pattern[field]) ?? (pattern.follows ? parse(patterns.get(pattern.follows)[field]) : null) ?? pattern.proposal;
}

// What is kept for each pattern: the text, what it replaced, and whether it went into a file.
function kept() {
  try {
    return JSON.parse(localStorage.getItem(data.key)) ?? {};
  } catch {
    return {};
  }
}

let unkept = false;
function keep(changed) {
  const all = kept();
  for (const { identity, text, loaded, saved } of changed) {
    if (text === loaded) delete all[identity];
    else all[identity] = { text, loaded, saved };
  }
  try {
    localStorage.setItem(data.key, JSON.stringify(all));
  } catch {
    unkept = true;
  }
}

const unsaved = () => data.patterns.filter((pattern) => pattern.text !== (pattern.saved ?? pattern.loaded));
window.addEventListener("beforeunload", (event) => unkept && unsaved().length && event.preventDefault());

const steps = [];
function decide(pattern, text, continued) {
  if (!continued || steps.at(-1)?.[0] !== pattern) steps.push([pattern, pattern.text]);
  pattern.text = text;
  keep([pattern]);
}

function undo() {
  const [pattern, text] = steps.pop();
  pattern.text = text;
  keep([pattern]);
  return pattern;
}

// An edit returns unless the page was made from a file that has since decided otherwise.
const earlier = kept();
for (const pattern of data.patterns) {
  const edit = earlier[pattern.identity];
  if (edit && edit.loaded === pattern.loaded) {
    steps.push([pattern, pattern.text]);
    Object.assign(pattern, { text: edit.text, saved: edit.saved });
  }
}

/** An apostrophe keeps a spreadsheet from taking a cell for a formula. */
function cellText(cell) {
  const text = /^['\s]*[=+\-@]/.test(cell) ? "'" + cell : cell;
  return /["\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const rows = data.file.rows.map((row) => [...row]);
  data.patterns.forEach((pattern, i) => {
    const segments = parse(pattern.text);
    rows[i][data.file.decision] = segments ? segments.join(" ") || "∅" : "";
    pattern.saved = pattern.text;
  });
  keep(data.patterns.filter((pattern) => pattern.text !== pattern.loaded));
  const text = [data.file.header, ...rows].map((row) => row.map(cellText).join("\t") + "\n").join("");
  const link = make("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff" + text], { type: "text/tab-separated-values" }));
  link.download = "decisions.tsv";
  link.click();
}
