"""From the way linguists write segments to normalised sounds, and back."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

#: A word as normalised sounds, without morpheme boundaries.
Word = tuple[str, ...]

GAP = "-"
#: LingPy's morpheme and word separators.
BOUNDARIES = "+_◦→←#"
SYLLABLE_BREAK = "."
_SILENT = {"", "Ø", "∅", SYLLABLE_BREAK, GAP, "*", "(", ")", *BOUNDARIES}
_LOOKALIKES = str.maketrans(
    {**dict.fromkeys(":·•", "ː"), "ɡ": "g", "ǝ": "ə", **dict.fromkeys("\u0361\u035c\u200b\ufeff")}
)
# The dot in `k.j` groups two sounds. The one in `o./o` belongs to the source spelling.
_GROUP_DOT = re.compile(r"(?<=.)\.(?=[^/])")
_GLUED = re.compile(f"([{BOUNDARIES}])")
_MARKUP = re.compile(f"[/.*{BOUNDARIES}]")
#: The letters that name tones or tone classes: ᴬ to ᴰ, and high, low, mid, rising and falling.
TONE_LETTERS = "ᴬᴮᶜꟲᴰᴴᴸᴹᴿꟳ"
TONES = f"0-9⁰¹²³⁴-⁹₀-₉˥-˫꜀-꜖{TONE_LETTERS}"
#: A prime after a tone makes another tone of it.
PRIMES = "'’ʼ′″ʹʺ"
_TONE = re.compile(f"[{TONES}]+[{PRIMES}]*")
_MODIFIERS = frozenset("ːˑ:·•ʰʱʷʲˠˤˁ˞")
# Before a letter, LingPy's apostrophe is a stress mark. After one it is IPA's, however typed.
_STRESS = re.compile(r"^'(?=\w)")
_APOSTROPHE = re.compile("(?<=[^<.])['’]")
# EDICTOR writes `!t/Ø` for a t that is irregular. The sound is there, but fits no pattern.
_IRREGULAR = re.compile("^!(.+)/Ø$")
#: A gap with that mark. The word has no sound there, but is no evidence of a loss.
IRREGULAR_GAP = "!-/Ø"


def composed(text: str) -> str:
    """Text in NFC, in which letters with accents compare as they look."""
    return unicodedata.normalize("NFC", text)


def is_tone(sound: str) -> bool:
    """Whether a sound is a tone or a tone class, such as `⁵⁵`, `˥˩`, `5’` or `ᴴ`."""
    return bool(_TONE.fullmatch(sound))


def parts(token: str) -> list[str]:
    """The members of a grouped sound such as `k.j`; a plain sound is its only part."""
    return [token] if token.startswith("<") else _GROUP_DOT.split(token)


def glued(word: Word) -> str:
    """Several sounds as one reflex, as a rhyme is written: `a ŋ` and `a.ŋ` both give `aŋ`."""
    return "".join(part for sound in word for part in parts(sound))


def _spoken(token: str) -> str:
    """What follows the slash in each part, as it is spelled."""
    if not _MARKUP.search(token):  # Most segments have none, as have CLTS's many thousands.
        return "" if token in _SILENT else token
    spoken = [part.rpartition("/")[2] for part in parts(_IRREGULAR.sub(r"\1", token))]
    if not token.startswith("<"):
        spoken = [_GLUED.sub("", part) for part in spoken]
    spoken = [part.lstrip("*") for part in spoken]
    return ".".join(part for part in spoken if part not in _SILENT)


@lru_cache(maxsize=2**16)
def as_written(token: str) -> str:
    """The source's letters for a segment: what stands before the slash in each part."""
    if token.startswith("<"):
        return token
    letters = []
    for part in parts(_IRREGULAR.sub(r"\1", token)):
        written, slash, _ = part.partition("/")
        letters.append(_spoken(part) if slash and written in _SILENT else written.lstrip("*"))
    return "".join(letters)


def irregular_sounds(tokens: Sequence[str]) -> tuple[int, ...]:
    """The positions of the sounds that are marked as irregular."""
    if "/Ø" not in "".join(tokens):
        return ()
    sounds = filter(normalise, unglue(tokens))
    return tuple(i for i, token in enumerate(sounds) if _IRREGULAR.match(token))


def irregular_gaps(tokens: Sequence[str]) -> tuple[int, ...]:
    """For each gap that is marked as irregular: how many sounds come before it."""
    if IRREGULAR_GAP not in tokens:
        return ()
    return tuple(len(to_word(tokens[:i])) for i, x in enumerate(tokens) if x == IRREGULAR_GAP)


@lru_cache(maxsize=2**16)
def normalise(token: str) -> str:
    """The sound that a segment stands for, or "" if it stands for none."""
    sound = unicodedata.normalize("NFD", _spoken(token)).translate(_LOOKALIKES)
    sound = _APOSTROPHE.sub("ʼ", unstressed(sound))
    return sound if sound == token else normalise(sound)  # A dropped mark may have hidden another.


def unglue(tokens: Iterable[str]) -> list[str]:
    """The tokens with each boundary as a `+` of its own, and each diacritic on its sound.

    `a+` becomes `a`, `+`, and `k`, `ʷ` becomes `kʷ`.
    """
    tokens = list(tokens)
    if all(map(_is_plain, tokens)):
        return tokens
    result: list[str] = []
    for token in tokens:
        if _is_plain(token):
            result.append(token)
            continue
        for piece in _pieces(token):
            if result and _is_diacritic(piece) and normalise(result[-1]):
                result[-1] += piece
            else:
                result.append(piece)
    return result


@lru_cache(maxsize=2**16)
def _is_plain(token: str) -> bool:
    """Whether `unglue` leaves a token as it is."""
    return (
        token == "+" or token.startswith("<") or not (_GLUED.search(token) or _is_diacritic(token))
    )


def _is_diacritic(token: str) -> bool:
    """Whether the token cannot be a sound by itself."""
    return bool(token) and (token in _MODIFIERS or bool(unicodedata.combining(token[0])))


def _pieces(token: str) -> list[str]:
    if "/" in token.strip(BOUNDARIES) or (token[0] in BOUNDARIES and token[1:2] == "/"):
        return _unglue_slashed(token)
    return ["+" if piece in BOUNDARIES else piece for piece in _GLUED.split(token) if piece]


def _unglue_slashed(token: str) -> list[str]:
    """Only what follows the slash can be a boundary: `_/+` is one, `_/ʔ` is a sound."""
    written, _, spoken = token.rpartition("/")
    sound = spoken.strip(BOUNDARIES)
    if not sound and spoken:
        return ["+"]
    glued = len(written) > 1 and written[0] in BOUNDARIES
    before = ["+"] if glued or not spoken.startswith(sound) else []
    after = [] if spoken.endswith(sound) else ["+"]
    return [*before, f"{written[glued:]}/{sound}", *after]


def morphemes(tokens: Iterable[str]) -> list[list[str]]:
    """The word's morphemes. Boundaries at an edge, or doubled, make no empty ones."""
    found: list[list[str]] = [[]]
    for token in unglue(tokens):
        if token == "+":
            found.append([])
        else:
            found[-1].append(token)
    return [morpheme for morpheme in found if morpheme]


def joined_morphemes(parts: Iterable[Sequence[str]]) -> list[str]:
    return [token for part in parts for token in ("+", *part)][1:]


def boundaries_of(tokens: Iterable[str]) -> tuple[int, ...]:
    """The positions of the sounds that start a morpheme inside the word."""
    ends, length = [], 0
    for token in unglue(tokens):
        if token == "+":
            ends.append(length)
        elif normalise(token):
            length += 1
    return tuple(dict.fromkeys(end for end in ends if 0 < end < length))


def to_word(tokens: Iterable[str]) -> Word:
    """The sounds of written segments, without boundaries, gaps and silent letters."""
    if isinstance(tokens, tuple) and all(map(_is_sound, tokens)):
        return tokens
    return tuple(filter(None, map(normalise, unglue(tokens))))


@lru_cache(maxsize=2**16)
def _is_sound(token: str) -> bool:
    return bool(token) and _is_plain(token) and normalise(token) == token


def is_legible(word: Word) -> bool:
    """Lexibank puts in angle brackets what it could not read as a sound, as in `<<[>>`."""
    return not any(sound[0] + sound[-1] == "<>" for sound in word)


def divided(tokens: Iterable[str], count: int) -> list[list[str]] | None:
    """The word in `count` morphemes, if some convention gives that many.

    All boundaries may count, or only `+`. As in EDICTOR, a tone may end a morpheme too.
    """
    tokens = list(tokens)
    if len(found := morphemes(tokens)) == count:
        return found
    if len(found) > count:
        found = morphemes(t for t in tokens if t == "+" or t not in BOUNDARIES)
    else:
        toned = ([t, "+"] if is_tone(normalise(t)) else [t] for t in tokens)
        found = morphemes(chain.from_iterable(toned))
    return found if len(found) == count else None


def in_brackets(row: Sequence[str]) -> list[bool]:
    """For each cell of an alignment: whether it is a `(` or `)`, or stands between those."""
    # An alignment that closes a bracket before it opens one starts inside it.
    inside, flags = next((cell for cell in row if cell in ("(", ")")), "") == ")", []
    for cell in row:
        flags.append(inside or cell in ("(", ")"))
        inside = cell == "(" or (inside and cell != ")")
    return flags


def columns_of(row: Sequence[str]) -> tuple[int, ...]:
    """The columns in which a row of an alignment has a sound, outside its brackets."""
    outside = zip(row, in_brackets(row), strict=True)
    return tuple(i for i, (cell, inside) in enumerate(outside) if not inside and to_word([cell]))


def sound_positions(pieces: Sequence[Sequence[str]], chosen: Iterable[int]) -> tuple[int, ...]:
    """For a word that is cut into pieces: the positions of the sounds of the `chosen` pieces."""

    def sounds_before(piece: int) -> int:
        return len(to_word(chain.from_iterable(pieces[:piece])))

    return tuple(at for i in chosen for at in range(sounds_before(i), sounds_before(i + 1)))


def spellings(words: Iterable[tuple[str, Sequence[str]]]) -> dict[str, dict[str, str]]:
    """How each language writes each sound, from (language, segments) pairs.

    A slashed spelling such as `ṅ/ŋ` is kept where the language writes the sound in no other
    way. Otherwise its left side would claim something that was not predicted.
    """
    seen: dict[str, list[Sequence[str]]] = defaultdict(list)
    for language, tokens in words:
        seen[language].append(tokens)
    result: dict[str, dict[str, str]] = {}
    for language, own in seen.items():
        counts = Counter(chain.from_iterable(own))
        if not all(map(_is_plain, counts)):
            counts = Counter(chain.from_iterable(map(unglue, own)))
        ways: dict[str, list[str]] = defaultdict(list)
        for token in sorted(counts, key=lambda token: (-counts[token], token)):
            if sound := normalise(token):
                ways[sound].append(token if "/" in token else unstressed(token.lstrip("*")))
        result[language] = {sound: _spelling(sound, *written) for sound, written in ways.items()}
    return result


def unstressed(token: str) -> str:
    return _STRESS.sub("", token).replace("ˈ", "").replace("ˌ", "")


@lru_cache(maxsize=2**14)
def _spelling(sound: str, *written: str) -> str:
    chosen = written[0] if len(written) == 1 and "!" not in written[0] else _spoken(written[0])
    return chosen if to_word([chosen]) == (sound,) else sound
