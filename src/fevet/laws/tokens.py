"""The signs and words of a typed rule, in the spellings that linguists use."""

import re
from collections.abc import Collection, Sequence

from fevet.errors import FevetError
from fevet.laws.rules import CONSONANTS, NOTHING, STRETCH
from fevet.phonology.classes import class_words
from fevet.phonology.notation import normalise, unstressed

_TOKEN = re.compile(
    r"""\*?["“](?:[^"“”]|"")+["”] | %.* | \[[^\]]*\] | C[*0₀] | \.\.\. | -+> | =>| _+
    | [,|/>→#$…(){}=\[\]"] | \*?(?:(?!-+>|\.\.\.)[^\s,|/>→_#$%…*"\[\](){}=])+ | \*""",
    re.VERBOSE,
)
_SPELLINGS = {"→": ">", "=>": ">", "|": ",", "...": STRETCH, "C0": CONSONANTS, "C*": CONSONANTS}
#: What word processors and symbol pickers offer for the arrow and for nothing.
_LOOKALIKES = str.maketrans(dict.fromkeys("⟶➔➜⇒›＞", ">") | {"⌀": NOTHING, "∗": "*"})
Symbols = Sequence[str]


def without_comment(line: str) -> str:
    comments = (match for match in _TOKEN.finditer(line) if match[0][0] == "%")
    return line[: next((match.start() for match in comments), len(line))]


def tokens(line: str) -> list[str]:
    """The line's signs and words, without its number in a list and its comment."""
    line = re.sub("[–—]+>", ">", line.translate(_LOOKALIKES))
    line = re.sub(r"^\s*(\(?\d+[.)]|[-•])\s+(?=[^\s>→=-])", "", line)
    if re.search(r"(?<!\w)[CV]\[", line.partition("%")[0]):
        raise FevetError("Write one class as [front vowels], and two with a space, as C [front].")
    found = [token for token in _TOKEN.findall(line) if token[0] != "%"]
    for token in found if {">", "→", "/", "=", "=>", "->"} & set(found) else ():
        _require_sounds(token)
    return [_SPELLINGS.get(t, re.sub(r"^-+>$", ">", re.sub(r"^_+$", "_", t))) for t in found]


def _require_sounds(token: str) -> None:
    """Refuse the marks that words lose on reading, as a rule would then say something else."""
    if token[0] in '["“':
        return
    if unstressed(token.lstrip("*")) != token.lstrip("*"):
        raise FevetError(
            f"'{token}' has a stress mark, which only the changing sound can have. Remove it."
        )
    if re.search("[+◦←]", token) or token.startswith(".") != token.startswith("..."):
        raise FevetError(f"'{token}' has a boundary, and laws know only the edge #. Remove it.")


def split(items: Symbols, sign: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for item in items:
        if item == sign:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def unbraced(items: Symbols) -> list[str]:
    """`{i e}` and `{i, e}` become `i, e`."""
    signs = "".join(item for item in items if item in ("{", "}"))
    if signs != "{}" * (len(signs) // 2):
        raise FevetError("A brace lacks its partner. Write alternatives as {i, e}.")
    result, *groups = split(items, "{")
    for inside, after in (split(group, "}") for group in groups):
        parts = split(inside, ",")
        if sequences := [p for p in parts if len(p) > 1 and not class_words(" ".join(p))]:
            if len(parts) > 1:
                raise FevetError(f"'{' '.join(sequences[0])}' needs a law of its own, or a comma.")
            inside = [item for one in inside for item in (",", one)][1:]
        result += inside + after
    return result


def as_sound(token: str) -> str:
    token = token.lstrip("*")
    return normalise(token[1:-1].replace('""', '"') if token[:1] in ('"', "“") else token)


def apart(token: str, sounds: Collection[str]) -> list[str]:
    """`*kt` as `*k t`, if that is no sound but a run of these."""
    text = as_sound(token)
    longest_first = sorted(sounds, key=len, reverse=True)
    pieces = re.findall("|".join(map(re.escape, longest_first)), text)
    quoted = token.lstrip("*")[:1] in ('"', "“", "[")
    return pieces if len(pieces) > 1 and "".join(pieces) == text and not quoted else [token]
