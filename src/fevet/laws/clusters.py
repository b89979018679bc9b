"""Two sounds that become one: *k t > tʃ rather than a loss and a change."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from fevet.corpus.sets import Word
from fevet.laws.applying import Step, Text, spelled_out
from fevet.laws.rules import Context, Rule
from fevet.phonology.classes import Inventory


def coalesce(cluster: Word, outcome: Word, inventory: Inventory) -> bool:
    """Whether two sounds can be said to have become one: *k t > tʃ, *a i > e, *a n > ã."""
    kinds = "".join(map(inventory.kind, cluster))
    if len(outcome) != 1 or outcome[0] in cluster:
        return False
    second, result = inventory.traits(cluster[1]), inventory.traits(outcome[0])
    if kinds == "VC":
        return "V" in result and ("glide" in second or "nas" in second & result)
    return kinds in ("CC", "VV")


def _is_yod(rest: Word, outcome: Word, inventory: Inventory) -> bool:
    """Whether a front vowel in hiatus has gone into the consonant before it: *l i > ʎ / _ V."""
    kinds = "".join(map(inventory.kind, rest[:3]))
    return kinds == "CVV" and outcome != rest[:1] and "front" in inventory.traits(rest[1])


def fused(rules: Sequence[Rule], text: Text, inventory: Inventory) -> list[Rule]:
    """Where a sound changes beside one that is lost, one rule says both, if it gives the same."""
    before = text.derive(rules)
    front: list[Rule] = []
    for (number, cluster), count in _candidates(rules, text, before, inventory).most_common():
        parent = rules[number]
        earlier = [rule for rule in rules[:number] if rule.changes[0][0] == parent.changes[0][0]]
        cut = front.index(parent) if parent in front else len(front)
        words = sorted({w for w, _ in text.matches(cluster.changes[0][0], Context())})
        affected = text.only(words)
        for rule in dict.fromkeys([Rule(cluster.changes), cluster]) if count > 1 else ():
            trial = list(dict.fromkeys([*front[:cut], *earlier, rule, *front[cut:]]))
            after = zip(affected.derive([*trial, *rules]), words, strict=True)
            if 8 * sum(spelled_out(steps) != spelled_out(before[w]) for steps, w in after) < count:
                front = trial
                break
    return list(dict.fromkeys([*front, *rules]))


def _candidates(
    rules: Sequence[Rule], text: Text, derived: Sequence[Sequence[Step]], inventory: Inventory
) -> Counter[tuple[int, Rule]]:
    """Rules for clusters, each with the number of the rule whose condition is the lost sound."""
    candidates: Counter[tuple[int, Rule]] = Counter()
    for word, steps in zip(text.words, derived, strict=True):
        for first, second in pairwise(steps):
            cluster, kept = word[first.start : second.end], first if first.outcome else second
            if len(cluster) != 2 or (first.outcome and second.outcome) or kept.rule is None:
                continue
            context = rules[kept.rule].context
            left, right = context.left, context.right
            beside = right[:1] if kept is first else left[-1:]
            one = coalesce(cluster, kept.outcome, inventory)
            one |= kept is first and _is_yod(word[first.start :], kept.outcome, inventory)
            if beside and not beside[0].repeated and one:
                if kept is first:
                    context = replace(context, right=right[1:])
                elif context.seatings:  # They would be read of the other sound.
                    continue
                else:
                    context = replace(context, left=left[:-1])
                candidates[kept.rule, Rule(((cluster, kept.outcome),), context)] += 1
    return candidates
