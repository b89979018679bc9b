// The list at the side of a view, and how a set and a pattern stand in any list.
import { address, el, gloss, proto, protoForm } from "./dom.js";

/** `list.items` link to the same view. The current one is marked. */
export function sideList(view, title, list, currentId, label) {
  const item = (one) =>
    el("a.stop", { href: address(view, one.id), key: one.id, "aria-current": one.id === currentId }, label(one));
  return el("nav.side", el("h2", title), el(".items.group", list.items.map(item)));
}

export const setLabel = (set) => [
  el("span", set.proto_form ? protoForm(set) : el("span.ipa.quiet", set.example), " ", el("small", gloss(set.gloss))),
  el("small", set.id),
];

export const patternLabel = (pattern) => [
  el("small.number", pattern.id),
  el(
    "span",
    proto(pattern.sound, !pattern.decided),
    pattern.decided && el("span.done", { title: "Decided" }, " ✓"),
    " ",
    el("span.outside", `> ${pattern.summary}`),
  ),
  el("small", { title: "Columns" }, pattern.count),
];

export const ORIGINS = {
  yours: "your own form",
  source: "from the source",
  given: "as the data has it",
  decided: "follows from the decided patterns",
  draft: "fevet’s draft",
  "": "no proto-form: the set does not reach this ancestor",
};
