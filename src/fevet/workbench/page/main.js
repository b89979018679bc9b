// Starting the page, and drawing the view that its address names.
import { address, el, render } from "../../report/drawing/dom.js";
import { app, perform, watch } from "./app.js";
import { conceptView } from "./concepts.js";
import { keepingFocus, markTabStops } from "./focus.js";
import { drawKeys, EVERYWHERE, foot, head, lastPlaces, TITLES } from "./frame.js";
import { historyView } from "./history.js";
import { dropKeys, onKey, replayKeys } from "./keys.js";
import { lawView } from "./laws.js";
import { patternView } from "./patterns.js";
import { setView } from "./sets.js";
import { startView } from "./start.js";
import { todoView } from "./todo.js";
import { untickAll } from "./words.js";

const VIEWS = {
  words: conceptView,
  sets: setView,
  patterns: patternView,
  laws: lawView,
  todo: todoView,
  history: historyView,
};
const root = document.querySelector("#app");
let shownMessage = null;

function content(frame, { name, asked }) {
  if (frame.start) return startView(frame.start);
  if (frame.view && name in VIEWS) return VIEWS[name](frame.view, asked);
  const back = el("a.stop", { href: address(name in VIEWS ? name : "words") }, "Go to the start of this view");
  return el("main", { commands: [] }, el(".centre", el("p.bad", frame.problem), back));
}

app.draw = (hasMoved) => {
  const frame = app.frame ?? {};
  const place = app.address ?? { name: "words", asked: {} };
  if (hasMoved) untickAll();
  lastPlaces.set(place.name, frame.view?.id);
  root.commands = frame.ancestors ? EVERYWHERE : [];
  root.classList.toggle("gone", Boolean(app.gone));
  document.title = [frame.view && TITLES[place.name], frame.project, "fevet"].filter(Boolean).join(" · ");
  const warning = app.gone && el(".alarm", { role: "alert" }, `${app.gone} What is shown may be out of date.`);
  const main = content(frame, place);
  main.key = frame.start ? "start" : place.name;
  keepingFocus(() => render([head(frame), warning, main, foot(frame)], root), hasMoved);
  drawKeys();
  if (app.message !== shownMessage && app.message?.isError) dropKeys();
  shownMessage = app.message;
  replayKeys();
};

addEventListener("keydown", onKey);
addEventListener("hashchange", () => perform());
addEventListener("resize", () => app.draw(false));
addEventListener("focusin", () => {
  markTabStops();
  drawKeys();
});
addEventListener("beforeunload", (event) => {
  if (app.typedRules) event.preventDefault();
});
await perform();
watch();
