"""An ancestor's words beside those of its daughters: laws are found here, and put to the test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus
from fevet.laws.applying import Text
from fevet.laws.conditions import Terms
from fevet.laws.counting import counted_laws, counted_splits
from fevet.laws.daughters import Daughter, Derivation, Law
from fevet.laws.induction import induce
from fevet.laws.layers import layering
from fevet.laws.reflexes import WordPair, reconciled, word_pairs
from fevet.laws.rules import Rule
from fevet.laws.seats import seats_of
from fevet.laws.sites import sites
from fevet.laws.splits import splits
from fevet.laws.stages import Cascade
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible
from fevet.util.workers import process_workers

#: A daughter's words beside the ancestor's, by the numbers of those.
Pairs = Mapping[int, WordPair]
#: The rules of each layer; and the layers of some words, with their probabilities.
Lists = Mapping[str, Sequence[Rule]]
Chosen = Mapping[int, tuple[str, float]]
_SECONDS_A_WORD = 0.0004


class Descent:
    """The laws from one language to each of the others."""

    def __init__(self, corpus: Corpus, ancestor: str, features: Sounds) -> None:
        self.ancestor, self.features = ancestor, features
        self.comparison = Comparison.of(corpus, features)
        self.sets = [cognates for cognates in corpus.sets if ancestor in cognates.witnesses]
        self.words = words = [cognates.witnesses[ancestor].sounds for cognates in self.sets]
        self.inventory = Inventory(filter(is_legible, words), features)
        forms = [cognates.witnesses[ancestor] for cognates in self.sets]
        seats = [seats_of(form, self.inventory) for form in forms]
        marked = (own for own, form in zip(seats, forms, strict=True) if form.prosody.primary)
        #: The degrees of stress that the ancestor's words mark.
        self.stresses = {seat.stress for own in marked for seat in own if seat.stress}
        self._terms = Terms(self.inventory, words, self.stresses)
        self.text = Text(words, self.inventory, seats)

    def _pairs(self, language: str) -> Pairs:
        aligned = word_pairs(self.comparison, self.ancestor, language, self.inventory)
        return {w: aligned[own.key] for w, own in enumerate(self.sets) if own.key in aligned}

    def daughter(self, language: str, layered: bool = True) -> Daughter:
        """The account of a language by the laws that its words suggest, perhaps `layered`."""
        return self._account(language, *self._found(layered, language))

    def daughters(self, languages: Sequence[str], whole: bool = True) -> Iterator[Daughter]:
        """The same for several, on all cores. Only a `whole` account has layers and splits."""
        with process_workers(_SECONDS_A_WORD * len(languages) * len(self.words)) as team:
            found = team.map(partial(self._found, whole), languages)
            for language, (pairs, lists, chosen) in zip(languages, found, strict=True):
                yield self._account(language, pairs, lists, chosen, whole)

    def _found(self, layered: bool, language: str) -> tuple[Pairs, Lists, Chosen]:
        pairs = self._pairs(language)
        rules = induce(own := list(pairs.values()), self._terms)
        if not layered or not (layers := layering(own, rules, self.inventory)):
            return pairs, {"": rules}, {}
        lists = {
            str(layer): induce(list(compress(own, fits)), self._terms)
            for layer, fits in enumerate(layers.fits.T, 1)
        }
        chances = zip(pairs, layers.chances, strict=True)
        chosen = {w: (str(own.argmax() + 1), float(own.max())) for w, own in chances}
        return pairs, lists, chosen

    def tested(self, language: str, rules: Sequence[Rule]) -> Daughter:
        """The account of a language by these rules. A word is of the layer that fits it best."""
        names = dict.fromkeys(rule.layer for rule in rules) or [""]
        lists = {name: [rule for rule in rules if rule.layer == name] for name in names}
        return self._account(language, self._pairs(language), lists, {})

    def _completed(self, rules: Sequence[Rule], pairs: Pairs, layer: str) -> list[Rule]:
        """That a sound stays is a claim too, with its examples and exceptions."""
        rules = [rule for rule in rules if not rule.idle]
        covered = {x for rule in rules if not (rule.context or rule.stage) for x, _ in rule.changes}
        sounds = self.inventory.ordered({sound for pair in pairs.values() for sound in pair.word})
        staying = [Rule((((s,), (s,)),)) for s in sounds if (s,) not in covered]
        return [replace(rule, layer=layer) for rule in rules + staying]

    def _derivations(self, language: str, pairs: Pairs, rules: Sequence[Rule]) -> list[Derivation]:
        cascade, derivations = Cascade(self.text, rules), []
        layer, stages = rules[0].layer if rules else "", zip(*cascade.words, strict=True)
        for w, (steps, own) in enumerate(zip(cascade.steps, stages, strict=True)):
            if pair := pairs.get(w):
                steps = [s for s in steps if pair.skipped.isdisjoint(range(s.start, s.end))]
                pair = pair._replace(reflex=reconciled(pair.reflex, steps))
            derivations.append(
                Derivation(self.sets[w], language, self.words[w], steps, pair, own, layer)
            )
        return derivations

    def _account(
        self, language: str, pairs: Pairs, lists: Lists, chosen: Chosen, with_splits: bool = True
    ) -> Daughter:
        lists = {name: self._completed(rules, pairs, name) for name, rules in lists.items()}
        rivals = {name: self._derivations(language, pairs, rules) for name, rules in lists.items()}
        derivations = [
            replace(rivals[chosen[w][0]][w], layer_probability=chosen[w][1])
            if w in chosen
            else min(own, key=lambda d: len(d.errors))
            if own[1:]
            else own[0]
            for w, own in enumerate(zip(*rivals.values(), strict=True))
        ]
        laws, lesser = list[Law](), list[Law]()
        for name, rules in lists.items():
            own = {w: d for w, d in enumerate(derivations) if d.layer == name and d.pair}
            laws += counted_laws(language, rules, own, self.text)
            if own and with_splits and not any(rule.stage for rule in rules):
                minor = (replace(x, layer=name) for x in self._splits(rules, pairs, own))
                lesser += counted_splits(language, minor, own, self.text)
        return Daughter(language, laws, lesser, derivations, lists)

    def _splits(
        self, rules: Sequence[Rule], pairs: Pairs, derivations: Mapping[int, Derivation]
    ) -> list[Rule]:
        cases = sites([pairs[w] for w in derivations], self._terms)
        own = [d.pair for d in derivations.values() if d.pair]
        plain = [replace(rule, layer="") for rule in rules]
        return splits(plain, own, [d.steps for d in derivations.values()], cases, self._terms)
