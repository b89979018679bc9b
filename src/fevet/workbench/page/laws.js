// The view of laws: those of one daughter with their words, beside the linguist's rules.
import { address, counted, el, tag } from "../../report/drawing/dom.js";
import { sideList } from "../../report/drawing/lists.js";
import { command } from "./keys.js";
import { paging, status } from "./parts.js";
import { derivedWord, goToLine, rulesEditor } from "./rules.js";

const KINDS = {
  law: "Laws",
  split: "Reflexes that recur, and that no law explains",
  unchanged: "Otherwise unchanged",
  once: "Seen once",
};

function wordList(title, words, count) {
  const part = words.length < count ? `the first ${words.length} of ${count}` : count;
  return count > 0 && [el("h2", `${title}: ${part}`), el("ul.words", words.map(derivedWord))];
}

function law(one, view) {
  const exceptions = one.total - one.count;
  const edit = one.line > 0 && command("e", "Edit the rule", () => goToLine(one.line));
  return el(
    "details.law",
    { key: `${view.id} ${one.layer} ${one.line} ${one.text}`, commands: [edit] },
    el(
      "summary.stop",
      el("span.ipa", one.text, " ", one.layer && tag(`layer ${one.layer}`), one.line > 0 && tag(`line ${one.line}`)),
      el("span.ipa.quiet.example", one.examples[0]?.text),
      el("small", `${one.count} of ${one.total}`),
    ),
    wordList(one.kind === "split" ? "Other cases" : "Exceptions", one.exceptions, exceptions),
    wordList("Examples", one.examples, one.count),
  );
}

function account(view, asked) {
  const { laws, yours, regular, total, unit, caveat } = view.account;
  const other = yours
    ? el("a.stop", { href: address("laws", view.id, { by: "fevet" }) }, "Show fevet’s laws")
    : asked.by && el("a.stop", { href: address("laws", view.id) }, "Show your rules");
  const section = ([kind, title]) => {
    const chosen = laws.filter((one) => one.kind === kind);
    return chosen.length > 0 && [el("h2", title), chosen.map((one) => law(one, view))];
  };
  return [
    el("p", `${yours ? "Your rules" : "fevet’s laws"} give ${regular} of ${counted(total, unit)} exactly. `, other),
    el("p.quiet.legend", caveat),
    Object.entries(KINDS).map(section),
  ];
}

export function lawView(view, asked) {
  const hasRules = view.rules !== null;
  const toRules = command("r", "Your rules", () => document.querySelector("#rules").focus());
  return el(
    "main",
    { commands: [hasRules && toRules, ...paging("laws", view.list)] },
    sideList("laws", "Daughters", view.list, view.id, (one) => el("span", one.name)),
    el(
      ".centre.group",
      el("h1", view.name),
      status(view.account, "Working out the laws…"),
      view.account.laws && account(view, asked),
    ),
    hasRules && rulesEditor(view),
  );
}
