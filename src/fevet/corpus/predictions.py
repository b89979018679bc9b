"""Predicted words, as they leave fevet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from fevet.corpus.sets import Query
from fevet.phonology.notation import Word, to_word, unstressed


def shown(segments: Sequence[str]) -> str:
    """A predicted word, which always carries a star."""
    return "*" + " ".join(segments)


@dataclass(frozen=True)
class Alternative:
    """A word, spelled as in the dataset, and the probability that it is the right one."""

    segments: tuple[str, ...]
    probability: float
    #: The word in normalised sounds. Where they are not given, they come from the segments.
    sounds: Word = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sounds", self.sounds or to_word(self.segments))


@dataclass(frozen=True, repr=False)
class Prediction:
    """A predicted word. It is never an attested one.

    >>> from fevet import Reconstructor
    >>> reconstructor = Reconstructor("examples/polynesian", "Hawaiian", preset="instant")
    >>> reconstructor.fit()
    >>> word = reconstructor.predict_word(["t a p u", "t a p u"], ["Samoan", "Maori"])
    >>> word.language, word.segments, word.probability > 0.5
    ('Hawaiian', ('k', 'a', 'p', 'u'), True)
    """

    query: Query
    #: The word, spelled as in the dataset, with boundaries and stress where its language has them.
    segments: tuple[str, ...]
    #: The probability that the whole word is right.
    probability: float
    #: Other words, the most probable first.
    alternatives: tuple[Alternative, ...] = ()
    #: For each segment: the sounds that may stand there ("-" for none), with their shares.
    sound_alternatives: tuple[tuple[tuple[str, float], ...], ...] = ()
    #: Reasons for doubt, in plain words.
    warnings: tuple[str, ...] = ()
    #: The word in normalised sounds. Where they are not given, they come from the segments.
    sounds: Word = field(default=(), compare=False)
    #: The languages whose predicted forms were among the witnesses.
    rests_on: tuple[str, ...] = ()
    #: For a whole word where cognates are judged by morpheme: its morphemes, and its concept.
    morphemes: tuple["Prediction", ...] = ()
    meaning: str = ""
    #: For a morpheme that the language is known to have: the glosses of the words that have it.
    known_from: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "sounds", self.sounds or to_word(self.segments))

    @property
    def language(self) -> str:
        return self.query.language

    @property
    def cognateset_id(self) -> str:
        """For a word of several morphemes, their sets' IDs with spaces between them."""
        return " ".join(part.query.cognates.id for part in self.parts)

    @property
    def parts(self) -> tuple["Prediction", ...]:
        """A prediction for each set that the word is in."""
        return self.morphemes or (self,)

    @property
    def plain(self) -> tuple[str, ...]:
        """The segments without boundaries and stress."""
        return tuple(unstressed(segment) for segment in self.segments if segment != "+")

    @property
    def analysis(self) -> str:
        """Where the morphemes of a whole word come from."""
        return " + ".join(
            f"{' '.join(part.segments)} as in ‘{part.known_from[0]}’"
            if part.known_from
            else shown(part.segments)
            for part in self.morphemes
        )

    @property
    def concept(self) -> str:
        return self.meaning or self.query.cognates.concept

    def __repr__(self) -> str:
        word = f"{self.language} {shown(self.segments)} ({self.probability:.2f})"
        return f"<Prediction {word}, set {self.cognateset_id}>"

    def _repr_html_(self) -> str:
        others = ", ".join(f"{shown(a.segments)} ({a.probability:.2f})" for a in self.alternatives)
        witnesses = (f"{id_} {' '.join(word)}" for id_, word in self.query.witnesses.items())
        rows = {
            f"Predicted for {self.language}": f"{shown(self.segments)} ({self.probability:.2f})",
            "Set": self.cognateset_id,
            "From": ", ".join(witnesses),
            "Alternatives": others,
            "Warnings": "; ".join(self.warnings),
        }
        cells = (f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in rows.items() if v)
        return f"<table>{''.join(cells)}</table>"
