// Small parts that several views have.
import { address, el } from "../../report/drawing/dom.js";
import { edit, go } from "./app.js";
import { command } from "./keys.js";

/** What stands in for a result that is still being computed, or that could not be. */
export function status(result, text) {
  if (result.error) return el("p.bad", result.error);
  return result.pending && el("p.pending", text);
}

/** The edits that the server offers for an item. */
export const offered = (actions) =>
  actions.map(({ key, label, ...what }) => command(key, label, () => edit(what.edit, what.arguments)));

/** The keys that go through the list at the side. */
export const paging = (view, list) => [
  command("n", "Next", () => go(address(view, list.next))),
  command("p", "Previous", () => go(address(view, list.previous))),
  command("PageDown", "", () => go(address(view, list.next))),
  command("PageUp", "", () => go(address(view, list.previous))),
];

export const percent = (share) => `${Math.max(1, Math.min(99, Math.round(100 * share)))}%`;

export const button = (label, onClick, more = {}) => el("button", { type: "button", onClick, ...more }, label);

export const setLink = (id, text = id, word = null) =>
  el("a", { href: address("sets", id, { word }), tabIndex: -1 }, text);

/** One of fevet's suggestions, which one key takes and another dismisses. */
export function suggestion(item) {
  const commands = offered(item.actions);
  const open = command("Enter", "Open the set", () => go(address("sets", item.sets[0])));
  const links = item.sets.map((id) => [setLink(id, `set ${id}`), " "]);
  return el(
    ".item.stop",
    { key: item.id, "data-id": item.id, commands: [...commands, open] },
    el("span", el("span.ipa", item.text), " ", el("small", `${percent(item.probability)} `, links)),
    el(
      "span.actions",
      commands.map((one) => button([el("kbd", one.key), one.label], one.run, { tabIndex: -1 })),
    ),
  );
}

/** The keys of the first suggestion work anywhere in its view. */
export const firstSuggestion = (result) => offered(result.items[0]?.actions ?? []);

export function suggestions(result) {
  if (!result.items.length && !result.pending && !result.error) return null;
  return el(
    "section.group",
    el("h2", "fevet suggests"),
    status(result, "Comparing the words…"),
    result.items.map(suggestion),
  );
}
