"""Finding the places at which a rule's source stands in its context, by regular expressions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from fevet.corpus.sets import Word
from fevet.laws.rules import Context, Place
from fevet.laws.seats import Seat, Seats
from fevet.phonology.classes import EDGE, Inventory
from fevet.phonology.prosody import Stress

_FIRST_LETTER = 0x100


def _has_stress(stress: Stress, seat: Seat) -> bool:
    return seat.stress == stress


def _has_boundary(sign: str, backwards: bool, seat: Seat) -> bool:
    return sign in (seat.closes if backwards else seat.opens)


class Script:
    """Words as one string, with a letter for each sound, or given `seats` for each in each seat."""

    def __init__(
        self, words: Sequence[Word], inventory: Inventory, seats: Sequence[Seats] | None = None
    ) -> None:
        self._letters: dict[str, dict[Seat | None, str]] = defaultdict(dict)
        spelled: Sequence[Iterable[object]] = words
        units: Iterable[tuple[str, Seat | None]] = ((sound, None) for sound in inventory.sounds)
        if seats is not None:
            spelled = pairs = [[*zip(*own, strict=True)] for own in zip(words, seats, strict=True)]
            units = dict.fromkeys(unit for word in pairs for unit in word)
        letter: dict[object, str] = {}
        for number, (sound, seat) in enumerate(units, _FIRST_LETTER):
            letter[(sound, seat) if seat else sound] = self._letters[sound][seat] = chr(number)
        self._text = "#" + "".join("".join(letter.get(x, "!") for x in w) + "#" for w in spelled)
        self._reversed = self._text[::-1]
        self._tones = self._any(inventory.tones)
        self._tone = f"{self._tones}?" if inventory.tones else ""

    def _any(self, sounds: Iterable[str], test: Callable[[Seat], bool] | None = None) -> str:
        letters = (own for sound in sounds for own in self._letters.get(sound, {}).items())
        return f"[{''.join(x for seat, x in letters if not test or not seat or test(seat))}~]"

    def _options(self, place: Place, backwards: bool, tone: str) -> Iterator[str]:
        yield tone + self._any(place.members - {EDGE})
        if EDGE in place.members:
            yield f"{self._tone}(?=#)" if place.boundaries else f"{self._tone}#"
        for members, stress in place.stressed:
            yield tone + self._any(members, partial(_has_stress, stress))
        for sign in place.boundaries:
            beside = self._any(self._letters, partial(_has_boundary, sign, backwards))
            yield f"(?={tone}{beside})"
        for other in place.negated:
            unwanted = "|".join(self._options(other, backwards, tone))
            yield f"(?!{unwanted})" + (f"{tone}(?!{self._tones})." if other.has_sounds else "")

    def _pattern(self, places: Sequence[Place], backwards: bool, adjacent: bool = False) -> str:
        """A tone is passed over unless it is asked for, or the first place must be `adjacent`."""
        pattern = ""
        for place in places[::-1] if backwards else places:
            if place.repeated:
                pattern += self._any(place.members) + "*"
            elif place.optional:
                pattern += f"(?:{self._pattern(place.optional, backwards, adjacent)})?"
            else:
                options = self._options(place, backwards, "" if adjacent else self._tone)
                pattern += f"(?:{'|'.join(options)})"
            adjacent = place.repeated
        return pattern

    def find(self, source: Word, context: Context) -> Iterator[int]:
        """The offsets in the string, in which each word follows a "#".

        An insertion before a tone belongs to that syllable, and does not see the next. Nothing is
        inserted outside the words, or after a word's last tone.
        """
        sounds = [self._any([sound]) for sound in source]
        if sounds and not re.search("".join(sounds), self._text):
            return
        right = self._pattern(context.right, False, adjacent=not source)
        left = re.compile(self._pattern(context.left, True))
        first = sounds[0] if sounds else f"(?<=.)(?=.)(?!(?<={self._tones})#)"
        for match in re.finditer(f"{first}(?={''.join(sounds[1:])}{right})", self._text):
            if left.match(self._reversed, len(self._text) - match.start()):
                yield match.start()
