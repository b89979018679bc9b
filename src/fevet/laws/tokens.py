"""The signs and words of a typed rule, in the spellings that linguists use."""

import re
from collections.abc import Collection, Sequence

from fevet.errors import FevetError
from fevet.laws.rules import CONSONANTS, NOT, NOTHING, STRETCH
from fevet.phonology.classes import SHORT
from fevet.phonology.notation import normalise

_TOKEN = re.compile(
    r"""\*?["“](?:[^"“”]|"")+["”] | %.* | [CVX]?\[[^\]]*\] | C[*0₀] | \.\.\. | -+> | =>| _+
    | [,|/>→#$…(){}=\[\]"+¬ˈˌ]
    | \*?(?:(?!-+>|\.\.\.|[CVX]\[)[^\s,|/>→_#$%…*"\[\](){}=+¬ˈˌ])+ | \*""",
    re.VERBOSE,
)
_SPELLINGS = {"→": ">", "=>": ">", "|": ",", "...": STRETCH, "C0": CONSONANTS, "C*": CONSONANTS}
#: What word processors and symbol pickers offer for the arrow, for nothing and for a minus.
_LOOKALIKES = str.maketrans(dict.fromkeys("⟶➔➜⇒›＞", ">") | {"⌀": NOTHING, "∗": "*", "−": "-"})
Symbols = Sequence[str]


def without_comment(line: str) -> str:
    comments = (match for match in _TOKEN.finditer(line) if match[0][0] == "%")
    return line[: next((match.start() for match in comments), len(line))]


def _plain(token: str) -> str:
    """`V[+ high, –back]` is `[+high -back vowels]`."""
    if bracket := re.fullmatch(r"([CVX]?)\[(.*)\]", token):
        inside = re.sub(r"([+-])\s+", r"\1", re.sub("[–—]", "-", bracket[2]))
        if re.match(r"\s*[+-]", inside):
            inside = inside.replace(",", " ")
        return f"[{' '.join([*inside.split(), *SHORT.get(bracket[1], '').split()])}]"
    if re.search("[◦←]", token) and token[0] not in '"“':
        raise FevetError(f"'{token}' has a boundary that laws do not know. Write + for it.")
    return _SPELLINGS.get(token, re.sub(r"^-+>$", ">", re.sub(r"^_+$", "_", token)))


def tokens(line: str) -> list[str]:
    """The line's signs and words, without its number in a list and its comment."""
    line = re.sub("[–—]+>", ">", line.translate(_LOOKALIKES))
    line = re.sub(r"^\s*(\(?\d+[.)]|[-•])\s+(?=[^\s>→=-])", "", line)
    return [_plain(token) for token in _TOKEN.findall(line) if token[0] != "%"]


def split(items: Symbols, sign: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for item in items:
        if item == sign:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def as_sound(token: str) -> str:
    token = token.lstrip("*")
    return normalise(token[1:-1].replace('""', '"') if token[:1] in ('"', "“") else token)


def apart(token: str, sounds: Collection[str]) -> list[str]:
    """Split `*kt` into `k` and `t`, if it is no sound but a run of `sounds`. Also split `V.C`,
    `!n`.
    """
    if token.lstrip("*")[:1] in ('"', "“", "[") or token == ".":
        return [token]
    text, plain = as_sound(token), token.strip(".") == token
    if plain and text in sounds:
        return [token]
    if token[0] == "!":
        return [NOT, *(apart(token[1:], sounds) if token[1:] else ())]
    if "." in token:
        return [x for part in re.split(r"(\.)", token) if part for x in apart(part, sounds)]
    pieces = re.findall("|".join(map(re.escape, sorted(sounds, key=len, reverse=True))), text)
    return pieces if len(pieces) > 1 and "".join(pieces) == text else [token]
