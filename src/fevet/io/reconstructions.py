"""Which of a dataset's languages are reconstructed, as its stars and the user say."""

from collections import Counter
from dataclasses import replace

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.io.source import Source
from fevet.io.wordlists.columns import IPA
from fevet.options.reading import Reading


def _starred(source: Source) -> list[str]:
    """The languages most of whose words start with a star, in any column that has them."""
    sheet = source.sheet
    columns = [i for i, key in enumerate(sheet.keys) if key in IPA or i == source.form_column]
    cells = [sheet.values(i) for i in columns if source.word_a_row]
    rows = {row for own in cells for row, cell in enumerate(own) if "*" in cell[:2]}
    words = [entry for entry in source.entries if entry.tokens]
    sizes = Counter(entry.language for entry in words)
    stars = Counter(e.language for e in words if e.row in rows or "*" in e.written[:2])
    return [language for language, count in stars.items() if 2 * count > sizes[language]]


def with_status(source: Source, reading: Reading) -> Corpus:
    """The source's corpus, knowing which languages are reconstructed."""
    corpus = source.corpus
    reconstructed = [corpus.language(name) for name in reading.reconstructed]
    attested = [corpus.language(name) for name in reading.attested]
    if both := set(reconstructed) & set(attested):
        raise FevetError(f"{min(both)} is under both --reconstructed and --attested. Choose one.")
    status = dict.fromkeys([*corpus.reconstructed, *_starred(source), *reconstructed], True)
    return replace(
        corpus,
        reconstructed=status | dict.fromkeys(attested, False),
        with_reconstructions=reading.with_reconstructions,
    )
