"""Finding the laws from an ancestor to its daughters, and testing a linguist's rules on them."""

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

#: A daughter's aligned words, by the number of the ancestor's word.
Pairs = Mapping[int, WordPair]
RulesByLayer = Mapping[str, Sequence[Rule]]
#: Each word's layer with its probability, by the word's number.
LayersByWord = Mapping[int, tuple[str, float]]
#: This rough cost decides whether worker processes are worth starting.
SECONDS_PER_WORD = 0.0004


class Descent:
    """The laws from one language to each of the others."""

    def __init__(self, corpus: Corpus, ancestor: str, features: Sounds) -> None:
        self.ancestor, self.comparison = ancestor, Comparison.of(corpus, features)
        #: These also know the kinds of the ancestor's cover symbols.
        self.features = features = self.comparison.lexicon.features
        self.sets = [cognates for cognates in corpus.sets if ancestor in cognates.witnesses]
        self.words = words = [cognates.witnesses[ancestor].sounds for cognates in self.sets]
        self.inventory = Inventory(filter(is_legible, words), features)
        forms = [cognates.witnesses[ancestor] for cognates in self.sets]
        seats = [seats_of(form, self.inventory) for form in forms]
        marked = (
            word_seats
            for word_seats, form in zip(seats, forms, strict=True)
            if form.prosody.primary
        )
        #: The degrees of stress that the ancestor's words mark.
        self.stresses = {seat.stress for word_seats in marked for seat in word_seats if seat.stress}
        self._terms = Terms(self.inventory, words, self.stresses)
        self.text = Text(words, self.inventory, seats)

    def _pairs(self, language: str) -> Pairs:
        aligned = word_pairs(self.comparison, self.ancestor, language, self.inventory)
        return {
            number: aligned[cognates.key]
            for number, cognates in enumerate(self.sets)
            if cognates.key in aligned
        }

    def daughter(self, language: str, layered: bool = True) -> Daughter:
        """Find a language's laws. With `layered`, a second layer of words may get its own."""
        return self._account(language, *self._found(layered, language))

    def daughters(self, languages: Sequence[str], whole: bool = True) -> Iterator[Daughter]:
        """Find several languages' laws, on all cores. Without `whole`, skip layers and splits."""
        with process_workers(SECONDS_PER_WORD * len(languages) * len(self.words)) as team:
            found = team.map(partial(self._found, whole), languages)
            for language, (pairs, lists, chosen) in zip(languages, found, strict=True):
                yield self._account(language, pairs, lists, chosen, whole)

    def _found(self, layered: bool, language: str) -> tuple[Pairs, RulesByLayer, LayersByWord]:
        """A language's aligned words, the rules of each layer, and the words' layers."""
        pairs = self._pairs(language)
        words = list(pairs.values())
        rules = induce(words, self._terms)
        layers = layering(words, rules, self.inventory) if layered else None
        if not layers:
            return pairs, {"": rules}, {}
        lists = {
            str(layer): induce(list(compress(words, fits)), self._terms)
            for layer, fits in enumerate(layers.fits.T, 1)
        }
        chances = zip(pairs, layers.chances, strict=True)
        chosen = {
            number: (str(by_layer.argmax() + 1), float(by_layer.max()))
            for number, by_layer in chances
        }
        return pairs, lists, chosen

    def tested(self, language: str, rules: Sequence[Rule]) -> Daughter:
        """Apply given rules to a language. Each word takes the layer that fits it best."""
        names = dict.fromkeys(rule.layer for rule in rules) or [""]
        lists = {name: [rule for rule in rules if rule.layer == name] for name in names}
        return self._account(language, self._pairs(language), lists, {})

    def _completed(self, rules: Sequence[Rule], pairs: Pairs, layer: str) -> list[Rule]:
        """The rules, with one more for each sound that stays, so that its cases are counted too."""
        rules = [rule for rule in rules if not rule.idle]
        covered = {x for rule in rules if not (rule.context or rule.stage) for x, _ in rule.changes}
        sounds = self.inventory.ordered({sound for pair in pairs.values() for sound in pair.word})
        staying = [Rule((((s,), (s,)),)) for s in sounds if (s,) not in covered]
        return [replace(rule, layer=layer) for rule in rules + staying]

    def _derivations(self, language: str, pairs: Pairs, rules: Sequence[Rule]) -> list[Derivation]:
        cascade, derivations = Cascade(self.text, rules), []
        layer, stages = rules[0].layer if rules else "", zip(*cascade.words, strict=True)
        for w, (steps, stage_words) in enumerate(zip(cascade.steps, stages, strict=True)):
            if pair := pairs.get(w):
                steps = [s for s in steps if pair.skipped.isdisjoint(range(s.start, s.end))]
                pair = pair._replace(reflex=reconciled(pair.reflex, steps))
            derivations.append(
                Derivation(self.sets[w], language, self.words[w], steps, pair, stage_words, layer)
            )
        return derivations

    def _account(
        self,
        language: str,
        pairs: Pairs,
        lists: RulesByLayer,
        chosen: LayersByWord,
        with_splits: bool = True,
    ) -> Daughter:
        """Derive every word by the rules of its layer, and count each rule's cases."""
        lists = {name: self._completed(rules, pairs, name) for name, rules in lists.items()}
        rivals = {name: self._derivations(language, pairs, rules) for name, rules in lists.items()}
        derivations = []
        for w, by_layer in enumerate(zip(*rivals.values(), strict=True)):
            if w in chosen:
                layer, probability = chosen[w]
                derivations.append(replace(rivals[layer][w], layer_probability=probability))
            elif len(by_layer) > 1:
                derivations.append(min(by_layer, key=lambda derivation: len(derivation.errors)))
            else:
                derivations.append(by_layer[0])
        laws, found_splits = list[Law](), list[Law]()
        for name, rules in lists.items():
            in_layer = {w: d for w, d in enumerate(derivations) if d.layer == name and d.pair}
            laws += counted_laws(language, rules, in_layer, self.text)
            if in_layer and with_splits and not any(rule.stage for rule in rules):
                minor = (replace(x, layer=name) for x in self._splits(rules, pairs, in_layer))
                found_splits += counted_splits(language, minor, in_layer, self.text)
        return Daughter(language, laws, found_splits, derivations, lists)

    def _splits(
        self, rules: Sequence[Rule], pairs: Pairs, derivations: Mapping[int, Derivation]
    ) -> list[Rule]:
        cases = sites([pairs[w] for w in derivations], self._terms)
        aligned = [d.pair for d in derivations.values() if d.pair]
        plain = [replace(rule, layer="") for rule in rules]
        return splits(plain, aligned, [d.steps for d in derivations.values()], cases, self._terms)
