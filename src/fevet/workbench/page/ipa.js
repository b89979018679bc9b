// Typing IPA without an IPA keyboard: a backslash turns a letter into the next that is like it.
import { el, render } from "../../report/drawing/dom.js";
import { command } from "./keys.js";

const FAMILIES = [
  "a ɑ æ ɐ ā á à ã, b β ɓ ʙ, c ç ɕ tɕ tʃ, d ð ɖ ɗ dʒ, e ə ɛ ɜ ɘ ē é è ẽ, f ɸ, g ɣ ɢ ɡ ɠ ˠ",
  "h ʰ ħ ɦ ɥ ʱ, i ɪ ɨ ī í ì ĩ, j ʲ ɟ ʝ, l ɬ ɭ ʎ ɮ ɫ, m ɱ ᵐ, n ŋ ɲ ɳ ɴ ⁿ ᵑ, o ɔ ø œ ɵ ɒ ɤ ō ó ò õ",
  "r ɾ ɹ ɽ ʁ ʀ ɻ, s ʃ ʂ, t θ ʈ, u ʊ ʉ ɯ ū ú ù ũ, v ʌ ʋ, w ʷ ʍ ɰ, x χ, y ʏ, z ʒ ʐ ʑ",
  "? ʔ ʕ ˀ ˤ, : ː ˑ, ' ʼ ˈ ˌ, 0 ∅ ⁰ ₀, 1 ¹ ₁ ˩, 2 ² ₂ ˨, 3 ³ ₃ ˧, 4 ⁴ ₄ ˦, 5 ⁵ ₅ ˥, 6 ⁶, 7 ⁷, 8 ⁸",
  "~ \u0303 \u0325 \u032a \u0329 \u032f \u0324 \u0330 \u0304 \u0301 \u0300",
]
  .flatMap((line) => line.split(", "))
  .map((family) => family.split(" "));
const HINT = "For IPA, type n\\ for ŋ, ?\\ for ʔ, 0\\ for ∅, and so on.";

/** The letter before the caret, with those that are like it. */
function letterAt(field) {
  const text = field.value.slice(0, field.selectionStart);
  const found = FAMILIES.flatMap((family) =>
    family.filter((letter) => text.endsWith(letter)).map((letter) => ({ family, letter })),
  );
  const longest = found.sort((a, b) => b.letter.length - a.letter.length)[0];
  return field.selectionStart === field.selectionEnd ? longest : undefined;
}

/** This way of replacing keeps the field's own undo. */
function replace(field, old, letter) {
  field.setSelectionRange(field.selectionStart - old.length, field.selectionEnd);
  document.execCommand("insertText", false, letter);
}

function showLetters({ target: field }) {
  const { family, letter } = letterAt(field) ?? {};
  const button = (other) =>
    el(
      "span.ipa",
      { marks: { chosen: other === letter }, onClick: () => replace(field, letter, other) },
      /^\p{M}/u.test(other) ? `◌${other}` : other,
    );
  render(family ? [el("kbd", "\\"), family.map(button)] : HINT, field.parentNode.lastChild);
}

function nextLetter() {
  const field = document.activeElement;
  const { family, letter } = letterAt(field) ?? { family: ["\\"], letter: "" };
  replace(field, letter, family[(family.indexOf(letter) + 1) % family.length]);
}

/** A field, with the letters that can replace the one before its caret. */
export function withIpa(field) {
  const onMouseDown = (event) => event.preventDefault(); // The field keeps the focus.
  return el(
    ".with-ipa",
    { onInput: showLetters, onFocusIn: showLetters, commands: [command("\\", "", nextLetter)] },
    field,
    el(".letters", { onMouseDown }),
  );
}

export const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
