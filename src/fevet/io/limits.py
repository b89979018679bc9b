"""How much input fevet takes. A laptop with 8 GB predicts for data at any of these limits."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fevet.corpus.sets import MAX_LANGUAGES, MAX_SET_SIZE, MAX_WORD_LENGTH, Corpus, Form
from fevet.errors import FevetError
from fevet.phonology.notation import Word, to_word

MAX_FILE_BYTES = 100 * 2**20
#: A workbook's XML takes several times the room of the same table as text.
MAX_WORKBOOK_BYTES = 300 * 2**20
MAX_ROWS = 1_000_000
MAX_FORMS = 500_000
MAX_CELLS = 20_000_000


def check_size(path: Path, size: int, limit: int = MAX_FILE_BYTES, state: str = "") -> None:
    if size > limit:
        raise FevetError(
            f"{path} is larger than the limit of {limit // 2**20} MB{state}. Use a part of it."
        )


def check_count(path: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FevetError(
            f"{path} has more than the limit of {limit:,} {what}. Use a part of it, such as one "
            "family."
        )


def checked_word(tokens: Iterable[str], where: str) -> Word:
    word = to_word(tokens)
    if len(word) > MAX_WORD_LENGTH:
        raise FevetError(
            f"{where}: the word has {len(word)} sounds, and the limit is {MAX_WORD_LENGTH}. "
            "Split it into words or morphemes."
        )
    return word


def check_languages(count: int, source: Path) -> None:
    if count > MAX_LANGUAGES:
        raise FevetError(
            f"{source} has {count} languages, and the limit is {MAX_LANGUAGES}. "
            "Use one family at a time."
        )


def check_limits(corpus: Corpus, source: Path) -> Corpus:
    check_languages(len(corpus.languages), source)
    for cognates in corpus.sets:
        if len(cognates.forms) > MAX_SET_SIZE:
            raise FevetError(
                f"{source}: set {cognates.id} has {len(cognates.forms)} forms, and the limit is "
                f"{MAX_SET_SIZE}. If that ID means 'not judged', leave it empty."
            )
    return corpus


def checked_form(language: str, tokens: Sequence[str]) -> Form:
    """A word that the user typed as a witness."""
    checked_word(tokens, language)
    return Form.of(language, tokens)
