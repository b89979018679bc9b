"""Answering many queries in batches of one target, on all cores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from fevet.corpus.sets import Query
from fevet.util.progress import progress
from fevet.util.workers import Workers

T = TypeVar("T")


def in_batches(
    what: str,
    queries: Sequence[Query],
    answer: Callable[[str, list[int]], Iterable[T]],
    size: int,
    team: Workers,
) -> list[T]:
    """Each query's answer, in order, computed in batches of at most `size`.

    `answer` gets a target and the numbers of some of its queries. Queries with witnesses of similar
    number and length go together, so that little is padded. `what` labels the progress bar.
    """
    by_target: dict[str, list[int]] = defaultdict(list)
    for i, query in enumerate(queries):
        by_target[query.language].append(i)
    batches = []
    for target, numbers in by_target.items():
        numbers.sort(key=lambda i: (len(w := queries[i].witnesses), max(map(len, w.values()))))
        count = -(-len(numbers) // size)
        ends = [part * len(numbers) // count for part in range(count + 1)]
        batches += [(target, numbers[a:b]) for a, b in zip(ends, ends[1:], strict=False)]

    def work(batch: tuple[str, list[int]]) -> dict[int, T]:
        return dict(zip(batch[1], answer(*batch), strict=True))

    found: dict[int, T] = {}
    with progress(what, len(queries), "word") as bar:
        for answers in team.map(work, batches):
            found |= answers
            bar.update(len(answers))
    return [found[i] for i in range(len(queries))]
