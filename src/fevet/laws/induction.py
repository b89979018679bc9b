"""From aligned words to the rules of one daughter."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from fevet.comparison.regularity import prevails
from fevet.corpus.sets import Word
from fevet.laws.applying import Text
from fevet.laws.clusters import fused
from fevet.laws.conditions import Condition, Terms
from fevet.laws.generalising import grouped, needed, trimmed
from fevet.laws.polishing import confined, polished, shortest
from fevet.laws.reflexes import WordPair, found, text_of
from fevet.laws.rules import Context, Place, Rule
from fevet.laws.search import Demands, Search
from fevet.laws.sites import sites
from fevet.phonology.classes import EDGE, Inventory


def induce(pairs: Sequence[WordPair], terms: Terms) -> list[Rule]:
    """The rules in their order of precedence."""
    demands, inventory = Demands.of(len(pairs)), terms.inventory
    searches = {
        source: Search(terms, cases.surroundings, cases.outcomes, demands, source)
        for source, cases in sites(pairs, terms).items()
    }
    lists = {source: shortest(search) for source, search in searches.items()}
    _share(searches, lists, terms)
    rules = [
        Rule(((source, outcome),), context)
        for source, search in searches.items()
        for condition, outcome in search.branches(confined(search, lists[source]))
        if condition or source or outcome
        for context in _apart(terms.context(condition), outcome)
    ]
    text = text_of(pairs, inventory)
    holding = _borne_out(fused(rules, text, inventory), pairs, text)
    weak = {rule for rule, prevailing in holding.items() if not prevailing}
    return trimmed(grouped(needed([*holding], text), weak, text, inventory), text, inventory)


def _borne_out(rules: Sequence[Rule], pairs: Sequence[WordPair], text: Text) -> dict[Rule, bool]:
    """The rules that have examples, each with whether it holds in most of its cases.

    A rule with a context or a cluster is dropped unless it has more examples than exceptions.
    """
    uses = Counter(
        (step.rule, found(pair.reflex, step) == step.outcome)
        for pair, steps in zip(pairs, text.derive(rules), strict=True)
        for step in steps
    )
    holding = {}
    for number, rule in enumerate(rules):
        right, wrong = uses[number, True], uses[number, False]
        narrow = rule.context.places or len(rule.changes[0][0]) > 1
        if right > (max(1, wrong) if narrow else 0):
            holding[rule] = prevails(right, right + wrong)
    return holding


def _apart(context: Context, outcome: Word) -> list[Context]:
    """Split a loss "before X or at the end" into two contexts, since those are different laws."""
    terms = context.right[0].terms if len(context.right) == 1 else ()
    if outcome or len(terms) < 2 or terms[-1] != "#" or "C" in terms:
        return [context]
    sounds = replace(context.right[0], terms=terms[:-1], members=context.right[0].members - {EDGE})
    return [
        replace(context, right=(place,)) for place in (Place(("#",), frozenset({EDGE})), sounds)
    ]


def _likeness(source: Word, outcome: Word, inventory: Inventory) -> Iterator[Hashable]:
    """Keys that similar changes share: their outcome, and the features that they switch."""
    if source and outcome != source:
        yield inventory.kind(source[0]), outcome
    if shift := inventory.shift(source, outcome):
        yield shift


def _share(searches: dict[Word, Search], lists: dict[Word, list[Condition]], terms: Terms) -> None:
    """Let each sound, the rarest first, adopt the conditions of sounds that change similarly."""

    def stated(source: Word) -> list[tuple[Hashable, Condition]]:
        return [
            (alike, condition)
            for condition, outcome in searches[source].branches(lists[source])[:-1]
            for alike in _likeness(source, outcome, terms.inventory)
        ]

    changes = {source: stated(source) for source in searches}
    for source, search in searches.items():
        outcomes = defaultdict(list)
        offers: dict[Condition, list[Word]] = defaultdict(list)
        for outcome in search.outcomes:
            for alike in _likeness(source, outcome, terms.inventory):
                outcomes[alike].append(outcome)
        changes[source] = []
        if source and () in search.outcomes:  # That a double sound becomes single needs no proof.
            offers[terms.before(source[0])].append(())
        for alike, condition in (change for other in changes.values() for change in other):
            if alike in outcomes:
                offers[condition] += outcomes[alike]
        lists[source] = polished(search, lists[source], offers)
        changes[source] = stated(source)
