// The to-do list.
import { address, counted, el, gloss, proto } from "../../report/drawing/dom.js";
import { go } from "./app.js";
import { command } from "./keys.js";
import { offered, status, suggestion } from "./parts.js";
import { wordCommands } from "./words.js";

function item(id, href, commands, ...content) {
  const open = command("Enter", "Open", () => go(href));
  return el(".item.stop", { key: id, "data-id": id, commands: [open, ...commands], onDblClick: open.run }, content);
}

function pattern(one) {
  const href = address("patterns", one.id);
  return item(
    `pattern ${one.id}`,
    href,
    offered(one.actions),
    el("span", proto(one.sound, true), " > ", el("span.ipa", one.summary)),
    el("a.legend", { href, tabIndex: -1 }, `pattern ${one.id}, ${counted(one.count, "column")}`),
  );
}

function word(one) {
  const href = address("sets", one.set, { word: one.id });
  const actions = offered(one.actions);
  return item(
    `word ${one.id} ${one.set} ${actions.length}`,
    href,
    [...actions, ...wordCommands(one)],
    el(
      "span",
      `${one.language} `,
      el("span.ipa", one.spelling),
      ` ${gloss(one.gloss)}`,
      one.expected && el("small", " expected ", el("span.ipa.guess", one.expected)),
      one.reason && el("div.quiet.legend", one.reason),
    ),
    el("a.legend", { href, tabIndex: -1 }, `set ${one.set}`),
  );
}

function part(title, result, draw, waiting) {
  const rest = result.total - result.items.length;
  const isFinal = !result.pending && !result.error;
  return el(
    "section.group",
    el("h2", title, isFinal && `: ${result.total}`),
    status(result, waiting),
    isFinal && !result.total && el("p.done", "✓ Nothing is left."),
    el("div", { marks: { outdated: result.pending } }, result.items.map(draw)),
    rest > 0 && el("p.quiet", `${rest} more follow as these go.`),
  );
}

export function todoView(view) {
  const again = view.suspects.total ? "This list is from before your last edit. " : "";
  return el(
    "main",
    { commands: [] },
    el(
      ".centre.todo",
      part("Open patterns", view.patterns, pattern),
      part("Suspect forms", view.suspects, word, `${again}Judging every word…`),
      el(
        "div",
        view.doubtful.total > 0 && part("Doubtful members", view.doubtful, word),
        part("Doubtful sets", view.suggestions, suggestion, "Comparing the words…"),
      ),
    ),
  );
}
