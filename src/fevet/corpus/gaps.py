"""Which words to predict."""

from collections.abc import Collection, Sequence

from fevet.corpus.sets import Corpus, Query
from fevet.errors import FevetError


def is_open(corpus: Corpus, query: Query) -> bool:
    """Whether the language has no word at all for the set's concept."""
    concept = query.cognates.concept
    return not concept or (query.language, concept) not in corpus.filled


def find_gaps(
    corpus: Corpus,
    languages: Sequence[str],
    ancestors: Collection[str] = (),
    which: str = "open",
    min_witnesses: int = 2,
    without: Collection[str] = (),
) -> list[Query]:
    """The sets in which one of the languages has no word. For an ancestor every gap is open."""
    if min_witnesses < 1:
        raise FevetError(f"--min-witnesses must be at least 1, not {min_witnesses}.")
    hidden = {id_: corpus.circular(id_).union(without) for id_ in languages}
    queries = (
        Query(cognates, language, hidden[language])
        for cognates in corpus.sets
        if len(cognates.witnesses) >= min_witnesses
        for language in languages
        if language not in cognates.witnesses and language not in cognates.withheld
        if len(cognates.witnesses) - sum(id_ in cognates.witnesses for id_ in hidden[language])
        >= min_witnesses
    )
    return [q for q in queries if which == "all" or q.language in ancestors or is_open(corpus, q)]
