// Where the focus is. Arrow keys lead from one `.stop` to the next, and Tab from one `.group` of
// stops to the next. A stop's `data-id` lets it keep the focus when it is drawn elsewhere.
import { command, isField } from "./keys.js";

const stops = (root = document) => [...root.querySelectorAll(".stop")];
const firstStop = () => document.querySelector(".centre .stop") ?? stops()[0];

/** Go to the nearest stop in a direction. One in the same row or column is preferred. */
function step(dx, dy) {
  const from = document.activeElement;
  if (from === document.body) return firstStop()?.focus();
  const here = from.getBoundingClientRect();
  const pane = dy ? from.closest("main > *") : null;
  const apart = (a, b, low, high) => Math.max(a[low] - b[high], b[low] - a[high]) + 2;
  let [best, least] = [null, Infinity];
  for (const stop of stops(pane ?? document).filter((x) => x.checkVisibility())) {
    const box = stop.getBoundingClientRect();
    const across = Math.max(0, dx ? apart(here, box, "top", "bottom") : apart(here, box, "left", "right"));
    const forward = dx ? box.left - here.right : box.top - here.bottom;
    const backward = dx ? here.left - box.right : here.top - box.bottom;
    const along = dx + dy > 0 ? forward : backward;
    if (stop !== from && along > -4 && along + 8 * across < least) {
      [best, least] = [stop, along + 8 * across];
    }
  }
  best?.focus();
}

export const ARROWS = [
  command("ArrowLeft", "", () => step(-1, 0)),
  command("ArrowRight", "", () => step(1, 0)),
  command("ArrowUp", "", () => step(0, -1)),
  command("ArrowDown", "", () => step(0, 1)),
];

/** Of each group, Tab reaches only one stop: the focused one, the current one, or the first. */
export function markTabStops() {
  for (const group of document.querySelectorAll(".group")) {
    const members = stops(group);
    const chosen =
      members.find((stop) => stop === document.activeElement) ??
      group.querySelector("[aria-current=true]") ??
      members[0];
    for (const stop of members) {
      const index = stop === chosen ? "0" : "-1";
      if (stop.getAttribute("tabindex") !== index) stop.setAttribute("tabindex", index);
    }
  }
}

function focusOnArrival() {
  for (const pane of document.querySelectorAll(".centre, aside")) pane.scrollTo(0, 0);
  document.querySelector(".side [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  const element = document.querySelector("[data-first]") ?? document.querySelector(".centre .stop");
  document.activeElement.blur();
  element?.focus();
  if (element?.matches("input")) element.select();
}

/** Draw, and then put the focus on the same thing, or else on what has taken its place. */
export function keepingFocus(draw, hasMoved) {
  const before = document.activeElement;
  const id = before.dataset?.id;
  const centre = document.querySelector(".centre") ?? document;
  const place = stops(centre).indexOf(before);
  draw();
  markTabStops();
  if (document.querySelector("dialog[open]")) return;
  if (hasMoved) return focusOnArrival();
  if (before.isConnected && before.dataset.id === id && before !== document.body) return;
  if (before === document.body && !document.getSelection().isCollapsed) return; // Text is being copied.
  const now = stops(document.querySelector(".centre") ?? document);
  const same = id && document.querySelector(`[data-id="${CSS.escape(id)}"]`);
  const next = same ?? now[Math.max(0, Math.min(place, now.length - 1))];
  next?.focus({ preventScroll: before === document.body });
  if (next && isField(next)) next.select?.();
}
