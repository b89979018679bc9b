"""Why a pattern has its proposal, in a few words, and where it stands."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np

from fevet.comparison.changes import ease
from fevet.comparison.lexicon import EDGE
from fevet.comparison.lexicon import GAP as GAP_NUMBER
from fevet.comparison.regularity import recurs
from fevet.errors import counted, listing
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.phonology.notation import GAP, composed, glued

#: A change is called common if it has this ease, and so many times that of its reverse.
_COMMON, _ONE_WAY = 2.0, 2.0
#: Two patterns with one proposal contrast if each has so many columns.
_CONTRASTING = 4
BEFORE, INSIDE, AFTER = "before", "inside", "after"


class Reasons:
    """`name` gives a language's name."""

    def __init__(self, draft: Draft, name: Callable[[str], str]) -> None:
        self._draft, self._name, self._lexicon = draft, name, draft.analysis.table.lexicon
        self._ease = ease(self._lexicon, draft.features).sum(0)
        self._by_proposal = defaultdict(list)
        #: By language and reflex: the sizeable patterns that have it, the largest first.
        self._sources = defaultdict(list)
        for x in sorted(draft.patterns, key=lambda x: -len(x.columns)):
            if len(x.columns) >= _CONTRASTING:
                self._by_proposal[x.proposal].append(x)
                for entry in x.pattern.sounds.items():
                    self._sources[entry].append(x)

    @cached_property
    def _usual(self) -> dict[str, np.ndarray]:
        """The shares of the contexts among all consonants, all vowels and all tones."""
        kinds = np.array([self._kind(pattern) for pattern in self._draft.of_columns()])
        return {x: self._draft.contexts.shares(np.flatnonzero(kinds == x)) for x in set(kinds)}

    def _kind(self, pattern: ProtoPattern) -> str:
        sounds = (x for own in pattern.pattern.reflexes.values() for x, _ in own if x != GAP)
        return self._lexicon.kinds[next(sounds)]

    def place(self, pattern: ProtoPattern) -> str:
        """Its context. One that merely describes it is in brackets."""
        contexts, size = self._draft.contexts, len(pattern.columns)
        if pattern.context:
            return pattern.context
        found = contexts.favouring(
            contexts.shares(pattern.columns), size, self._usual[self._kind(pattern)]
        )
        if not (text := pattern.condition or (found and found.text)):
            return ""
        return f"({text}: {np.count_nonzero(contexts.masks[text][pattern.columns])} of {size})"

    def _names(self, languages: list[str]) -> str:
        return listing(sorted(map(self._name, languages)), 2)

    def _change(self, pattern: ProtoPattern, sound: str, others: dict[str, str]) -> str:
        """What speaks for a change of the sound into the commonest of the other reflexes."""
        reflex = min(counts := Counter(others.values()), key=lambda x: (-counts[x], x))
        old, new = (GAP_NUMBER if x == GAP else self._lexicon.number(x) for x in (sound, reflex))
        if reflex == GAP:
            return (
                "lost elsewhere, as it often is"
                if self._ease[old, new] >= _COMMON
                else "lost elsewhere"
            )
        if self._ease[old, new] >= max(_COMMON, _ONE_WAY * self._ease[new, old]):
            return f"*{sound} > {reflex} is a common change"
        for language in sorted((id_ for id_ in others if others[id_] == reflex), key=self._name):
            if any(x.proposal == (reflex,) for x in self._sources[language, reflex]):
                return f"{self._name(language)} has merged it with *{reflex}"
        return f"{reflex} is the likelier innovation"

    @cached_property
    def _places_in_span(self) -> np.ndarray:
        """For each column: BEFORE, INSIDE or AFTER the inherited part of its set's words."""
        number, patterns = self._lexicon.number, self._draft.of_columns()
        proposals = [number(x.proposal[0]) if x.proposal else GAP_NUMBER for x in patterns]
        left, right = self._draft.analysis.table.neighbours(np.array(proposals))
        return np.select([left == EDGE, right == EDGE], [BEFORE, AFTER], INSIDE)

    def _why_no_sound(self, pattern: ProtoPattern) -> str:
        """Where the columns stand. Languages are named only if the sound is peculiar to them."""
        places = Counter(self._places_in_span[pattern.columns].tolist())
        sounds = pattern.pattern.sounds
        having = [id_ for id_, sound in sounds.items() if sound != GAP]
        peculiar = having and 2 * len(having) <= len(sounds)
        languages = f" in {self._names(having)}" if peculiar else ""
        if 2 * places[INSIDE] > places.total():
            return f"inserted{languages}" if peculiar else "irregular, inside the inherited part"
        if places[BEFORE] and places[AFTER]:
            return f"outside the inherited part{languages}, as affixes or added sounds are"
        side, affix = (BEFORE, "prefix") if places[BEFORE] else (AFTER, "suffix")
        return f"{side} the inherited part{languages}, as a {affix} or an added sound is"

    def _why(self, pattern: ProtoPattern) -> str:
        sounds, proposal = pattern.pattern.sounds, pattern.proposal
        if shown := pattern.known[proposal]:
            return f"as in {shown} of {counted(pattern.known.total(), 'proto-form')} in the data"
        if not proposal:
            return self._why_no_sound(pattern)
        written = glued(proposal) if pattern.pattern.part else " ".join(proposal)
        others = {id_: own for id_, own in sounds.items() if own != written}
        keepers = [id_ for id_ in sounds if id_ not in others]
        if not others and not keepers[1:]:
            return f"only {self._names(keepers)} shows it"
        if not others:
            is_exceptionless = all(len(x) == 1 for x in pattern.pattern.reflexes.values())
            return "all daughters agree" + ("" if is_exceptionless else ", apart from exceptions")
        if not keepers and pattern.pattern.part:
            return "no daughter keeps it, so it is put together from its sounds' correspondences"
        if not keepers:
            return (
                "as the data's proto-forms have like patterns"
                if self._draft.analysis.known_words
                else "a rarer reflex, from which the others can come"
            )
        kept = self._names(keepers) if len(keepers) < 3 else f"{len(keepers)} of {len(sounds)}"
        if pattern.pattern.part:  # What is known of the direction of change is about single sounds.
            return f"kept in {kept}"
        return f"kept in {kept}; {self._change(pattern, proposal[0], others)}"

    def _relation(self, pattern: ProtoPattern, head: ProtoPattern) -> str:
        """How a pattern stands to the larger one that it follows until it is decided."""
        if pattern.condition:
            return f"complementary with pattern {head.number}"
        reflexes = pattern.pattern.reflexes
        contrasting = [
            id_
            for id_, sound in head.pattern.sounds.items()
            if id_ in reflexes and reflexes[id_][0][0] != sound and recurs(reflexes[id_][0][1])
        ]
        if len(pattern.columns) < _CONTRASTING or not contrasting:
            return f"a rare variant of pattern {head.number}"
        return (
            f"follows pattern {head.number}, but contrasts with it in "
            f"{self._names(contrasting)}, so perhaps another sound"
        )

    def of(self, pattern: ProtoPattern) -> str:
        reason = self._why(pattern)
        if head := pattern.head:
            reason += f"; {self._relation(pattern, head)}"
        elif pattern.proposal and len(pattern.columns) >= _CONTRASTING:
            rival = self._by_proposal[pattern.proposal][0]
            if rival is not pattern and not pattern.context:
                reason += f"; contrasts with pattern {rival.number}, so perhaps another sound"
        return composed(reason)
