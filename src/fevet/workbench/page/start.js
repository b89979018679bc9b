// The starting screen: how the file was read, to be corrected before a project is made of it.
import { counted, el, gloss, tag } from "../../report/drawing/dom.js";
import { perform } from "./app.js";
import { form } from "./dialogs.js";
import { VERBATIM, withIpa } from "./ipa.js";
import { command } from "./keys.js";
import { button } from "./parts.js";
import { call } from "./server.js";

const choose = (choices) => perform(() => call("choose", { choices }));
const labelled = (text, field) => el("label", el("span", text), field);

const UNITS = [
  ["", "Single sounds"],
  ["rhymes", "Initials, rhymes and tones"],
];

function select(name, value, options, read = String) {
  const onChange = (event) => choose({ [name]: read(event.target.value) });
  return el(
    "select",
    { name, value, onChange },
    options.map(([key, text = key]) => el("option", { value: key }, text)),
  );
}

function textField(name, value, more = {}) {
  const onChange = (event) => choose({ [name]: event.target.value.trim() });
  return el("input", { ...VERBATIM, name, defaultValue: value, onChange, ...more });
}

function columns(view) {
  const onChange = (event) => {
    const boxes = event.currentTarget.querySelectorAll(":checked");
    choose({ language_columns: [...boxes].map((box) => box.value) });
  };
  const box = ({ name, language, role }) =>
    el("label", el("input", { type: "checkbox", value: name, checked: language }), name, " ", role && tag(role));
  return [el("h2", "The columns that are languages"), el(".columns", { onChange }, view.columns.map(box))];
}

function sample({ written, gloss: meaning, words }) {
  const segment = ({ text, unknown }) => el("span.segment", { marks: { odd: unknown } }, text);
  return el(
    "td",
    el("span.ipa", written),
    " ",
    el("small", gloss(meaning)),
    words.map((segments) => el(".ipa", segments.map(segment))),
  );
}

function language(one) {
  return el(
    "tr",
    el(
      "th",
      one.name,
      " ",
      one.reconstructed && tag("reconstructed"),
      el("div.legend.quiet", counted(one.count, "word")),
      one.unknown.length > 0 && el("div.legend.bad", `Unknown: ${one.unknown.slice(0, 12).join(" ")}`),
    ),
    one.words.map(sample),
  );
}

function profile([name, rows]) {
  const put = (grapheme, ipa) => choose({ profile: { language: name, rows: { [grapheme]: ipa } } });
  const row = ({ grapheme, ipa, examples, note }) =>
    el(
      "label",
      { key: grapheme, title: [note, examples].filter(Boolean).join(": "), marks: { noted: note && note !== "yours" } },
      el("span.ipa", grapheme),
      withIpa(
        el("input.ipa", { ...VERBATIM, defaultValue: ipa, onChange: (event) => put(grapheme, event.target.value) }),
      ),
    );
  const fields = [
    { name: "grapheme", label: "Letters", kind: "ipa" },
    { name: "ipa", label: "Sounds", kind: "ipa" },
  ];
  const add = () => form("A spelling, such as ng for ŋ", fields, (x) => put(x.grapheme, x.ipa));
  return el(
    "section",
    { key: name },
    el("h2", `The spelling of ${name || "all languages"}`),
    el("p.quiet.legend", "Give each letter its sound, or NULL for none. Look at the marked ones first."),
    el(
      ".buttons",
      button("Add letters…", add),
      button("Drop this profile", () => choose({ profile: { language: name, used: false } })),
    ),
    el(".profile", rows.map(row)),
  );
}

function newProfile(view) {
  const names = ["All languages", ...view.languages.map((one) => one.id)];
  const submit = ({ name }) => choose({ profile: { language: name === names[0] ? "" : name } });
  form("Correct the spelling of", [{ name: "name", label: "Language", options: names }], submit);
}

function choices(view, begin) {
  const cognates = [
    ["auto", "fevet proposes them"],
    ["", view.rows_are_sets ? "Each row is one set" : `As in the file: ${counted(view.sets, "set")}`],
    ["concept", "Each concept is one set"],
    ...[...new Set([...view.cognate_columns, view.cognates])]
      .filter((name) => !["auto", "", "concept"].includes(name))
      .map((name) => [name, `By the column ${name}`]),
  ];
  const ancestor = {
    list: "protos",
    placeholder: "Proto-…",
    "data-first": true,
    commands: [command("Enter", "Begin", begin)],
  };
  return [
    labelled("The ancestor to reconstruct", textField("ancestor", view.ancestor, ancestor)),
    el(
      "datalist",
      { id: "protos" },
      view.protos.map((name) => el("option", name)),
    ),
    view.protos.length > 0 &&
      el(
        "p.quiet.legend",
        `Name ${view.protos.join(" or ")} to build on its forms, or give a new name to start afresh.`,
      ),
    labelled("Cognate sets", select("cognates", view.cognates, cognates)),
    labelled("Compare by", select("rhymes", view.rhymes ? "rhymes" : "", UNITS, Boolean)),
    labelled("The project’s folder", textField("folder", view.folder)),
    el(
      ".buttons",
      button("Begin", begin, { marks: { primary: true }, disabled: Boolean(view.problem) }),
      button("Correct the spelling…", () => newProfile(view), { disabled: Boolean(view.problem) }),
    ),
  ];
}

export function startView(view) {
  const begin = () => {
    document.activeElement.blur(); // What is being typed is sent first.
    perform(() => call("begin"));
  };
  const sheets = view.worksheets.map((name) => [name]);
  return el(
    "main.start.free",
    { commands: [] },
    el(
      ".centre",
      el("h1", "Is this how your file should be read?"),
      el("p.quiet", view.data, view.kind && `, read as a ${view.kind}`, ". It is only copied, and never changed."),
      view.problem && el("p.bad", { role: "alert" }, view.problem),
      sheets.length > 1 && labelled("Sheet", select("worksheet", view.worksheet, sheets)),
      view.columns.length > 0 && columns(view),
      view.warnings.map((text) => el("p.bad", text)),
      view.notes.map((text) => el("p.quiet.legend", text)),
      view.languages.length > 0 && el("h2", "Words as written, and their segments"),
      el("table.samples", view.languages.map(language)),
    ),
    el("aside", choices(view, begin), view.profiles.map(profile)),
  );
}
