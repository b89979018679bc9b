// The two kinds of dialog: a form, and a list to choose from.
import { el, render } from "../../report/drawing/dom.js";
import { app, fetchView } from "./app.js";
import { VERBATIM, withIpa } from "./ipa.js";
import { command } from "./keys.js";

const EDITED_MEANWHILE =
  "The project was edited elsewhere while this was open, so nothing was saved. " +
  "Look at the page behind. OK again saves what you have here, in place of what is there now.";

const dialog = document.querySelector("dialog");
const submitForm = () => dialog.querySelector("form").requestSubmit();

function open(content) {
  render(null, dialog);
  render(content, dialog);
  if (!dialog.open) dialog.showModal();
  const first = dialog.querySelector("[autofocus]") ?? dialog.querySelector("input, textarea, select");
  first?.focus();
  if (first?.matches("input")) first.select();
}

function input({ name, value = "", kind, options, rows = 3, autofocus }) {
  const given = { name, autofocus };
  if (kind === "check") return el("input", { ...given, type: "checkbox", defaultChecked: value });
  if (kind === "long") return el("textarea", { ...given, rows, defaultValue: value });
  if (kind === "table") return withIpa(el("textarea.ipa", { ...given, ...VERBATIM, rows, defaultValue: value }));
  if (options) {
    return el(
      "select",
      { ...given, commands: [command("Enter", "", submitForm)] },
      options.map((option) => el("option", { defaultSelected: option === value }, option)),
    );
  }
  const field = el("input", { ...given, ...VERBATIM, defaultValue: value, marks: { ipa: kind } });
  return kind === "ipa" ? withIpa(field) : field;
}

/**
 * Ask for some values. `submit` gets all of them, and those that were changed. If it gives a
 * message, the form stays open with what was typed. The page behind follows other tabs, but the
 * fields do not, so the first OK after an edit there is refused.
 */
export function form(title, fields, submit, hint = "") {
  const opener = document.activeElement;
  let seenRevision = app.frame.revision;
  async function onSubmit(event) {
    event.preventDefault();
    const element = event.target;
    const alert = element.querySelector("[role=alert]");
    if (!app.frame.start && app.frame.revision !== seenRevision) {
      seenRevision = app.frame.revision;
      alert.textContent = EDITED_MEANWHILE;
      return;
    }
    const [values, changed] = [{}, {}];
    for (const { name, kind, value = "" } of fields) {
      values[name] = element.elements.namedItem(name)[kind === "check" ? "checked" : "value"];
      if (values[name] !== value) changed[name] = values[name];
    }
    const focused = document.activeElement;
    dialog.close();
    opener.focus();
    const problem = await submit(values, changed);
    if (problem && element.isConnected) {
      alert.textContent = problem;
      dialog.showModal();
      focused.focus();
    }
  }
  const labelled = (field) =>
    el("label", { marks: { check: field.kind === "check" } }, el("span", field.label), input(field));
  const hasLong = fields.some((field) => field.rows || field.kind === "long");
  open(
    el(
      "form",
      { onSubmit, commands: [command("Ctrl+Enter", "", submitForm)] },
      el("h1", title),
      hint && el("p.quiet", hint),
      el(".fields", fields.map(labelled)),
      el("p.bad", { role: "alert" }),
      el(
        ".buttons",
        el("button.primary", "OK ", el("kbd", hasLong ? "Ctrl+Enter" : "Enter")),
        el("button", { type: "button", onClick: () => dialog.close() }, "Cancel ", el("kbd", "Esc")),
      ),
    ),
  );
}

/** Choose one of the items that `find` gives for what is typed. Each has a title and a detail. */
export function choose(title, find, take) {
  let [found, place, latest] = [{ items: [] }, 0, null];
  const pick = (item) => {
    dialog.close();
    take(item);
  };
  const move = (by) => {
    place = Math.max(0, Math.min(found.items.length - 1, place + by));
    render(content(), dialog);
    dialog.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  };
  const search = (query) => {
    const mine = Promise.resolve(find(query))
      .catch((error) => ({ items: [], problem: error.message }))
      .then((result) => {
        if (mine !== latest || !dialog.open || !dialog.querySelector(".found")) return;
        [found, place] = [result, 0];
        move(0);
      });
    latest = mine;
  };
  const commands = [
    command("ArrowDown", "", () => move(1)),
    command("ArrowUp", "", () => move(-1)),
    command("Enter", "", () => latest.then(() => dialog.open && found.items[place] && pick(found.items[place]))),
  ];
  const row = (item, i) =>
    el(
      "li",
      { role: "option", "aria-selected": i === place, onClick: () => pick(item) },
      el("span.ipa", item.title),
      el("small", item.detail),
    );
  const onInput = (event) => search(event.target.value);
  const content = () =>
    el(
      "div",
      { commands },
      el("h1", title),
      withIpa(el("input.ipa", { ...VERBATIM, "aria-label": title, onInput })),
      el("ul.found", { role: "listbox" }, found.items.map(row)),
      found.problem && el("p.bad", found.problem),
      found.total === 0 && el("p.quiet", "Nothing matches."),
      found.total > found.items.length && el("p.quiet", `The best of ${found.total}. Type to narrow them.`),
    );
  open(content());
  search("");
}

/** For `choose`: what the server finds. Until something is typed, the `others` follow it. */
export const searching =
  (asked = {}, others = []) =>
  async (query) => {
    const { view, problem } = await fetchView("search", { ...asked, query });
    if (problem) throw new Error(problem);
    return { ...view, items: query ? view.items : [...others, ...view.items] };
  };
