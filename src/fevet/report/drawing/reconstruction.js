// The page of `reconstruct --report`: the sets and patterns to read, as the workbench draws them.
import { ALIGNMENT_LEGEND, alignment } from "./alignment.js";
import { address, counted, currentAddress, el, gloss, proto, protoForm, render, tag } from "./dom.js";
import { inventory } from "./inventory.js";
import { ORIGINS, patternLabel, setLabel, sideList } from "./lists.js";
import { matrix, SIDES } from "./matrix.js";

const SETS_OF_A_PATTERN = 100;
const data = JSON.parse(document.querySelector("#data").textContent);
const sets = new Map(data.sets.map((set) => [set.id, set]));
let query = "";

const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M} *()+\-ˈˌːʻ'’]/gu, "");

function matches(set) {
  set.text ??= [set.id, set.gloss, set.proto_form, ...set.rows.map((row) => row.spelling)].map(folded).join("\n");
  return set.text.includes(folded(query));
}

function setView(id) {
  const set = sets.get(id) ?? data.sets[0];
  if (!set) return el("main", el(".centre", "No set has a proto-form."));
  const items = query ? data.sets.filter(matches) : data.sets;
  return el(
    "main",
    sideList("sets", counted(items.length, "set"), { items }, set.id, setLabel),
    el(
      ".centre",
      el("h1", `Set ${set.id} `, protoForm(set), ` ${gloss(set.gloss)} `, tag(ORIGINS[set.origin])),
      alignment(set),
      ALIGNMENT_LEGEND,
    ),
    el("aside", inventory(data.inventory)),
  );
}

function patternView(id) {
  const pattern = data.patterns.find((one) => String(one.id) === id) ?? data.patterns[0];
  const sites = pattern.sites.slice(0, SETS_OF_A_PATTERN).map(([key, column]) => ({ set: sets.get(key), column }));
  const rest = pattern.count - sites.length;
  const list = { items: data.patterns };
  return el(
    "main",
    sideList("patterns", counted(data.patterns.length, "pattern"), list, pattern.id, patternLabel),
    el(
      ".centre",
      matrix({ ...pattern, sites, languages: data.languages }, innerWidth - SIDES),
      rest > 0 && el("p.quiet", `${counted(rest, "more column")} not shown.`),
    ),
    el(
      "aside",
      el(
        "h1",
        `Pattern ${pattern.id} `,
        proto(pattern.sound, !pattern.decided),
        " ",
        el("small", counted(pattern.count, "column")),
      ),
      el(
        "p",
        pattern.decided ? "Decided." : "fevet’s proposal.",
        pattern.context && el("span.ipa", ` / ${pattern.context}`),
      ),
      el("p", pattern.reason),
      el("p.note", pattern.note),
      inventory(data.inventory),
    ),
  );
}

function draw() {
  const { name, asked } = currentAddress("sets");
  const link = (view, title) => el("a", { href: address(view), "aria-current": view === name }, title);
  const onInput = (event) => {
    query = event.target.value;
    if (name !== "sets") location.hash = address("sets");
    draw();
  };
  const head = el(
    "header",
    el("b", data.title),
    el("nav", link("sets", "Sets"), link("patterns", "Patterns")),
    el("input", { type: "search", placeholder: "Find a word or a gloss", "aria-label": "Find", onInput }),
  );
  const notices = data.notices.map((text) => el("p", text));
  const view = name === "patterns" ? patternView(asked.id) : setView(asked.id);
  render([head, el(".notices.legend", notices), view], document.querySelector("#app"));
}

addEventListener("hashchange", () => {
  draw();
  document.querySelector(".centre").scrollTo(0, 0);
  document.querySelector(".side [aria-current=true]")?.scrollIntoView({ block: "nearest" });
});
draw();
