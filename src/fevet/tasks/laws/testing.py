"""Putting a linguist's rules to the test: what they leave over, and what an edit has done."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fevet.errors import FevetError, counted, listing
from fevet.io.flat import read_table
from fevet.io.text import read_text, tidy_id
from fevet.laws.advice import Advice, Effect, Swap, effect_of_edit
from fevet.laws.daughters import Daughter, Law
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.laws.rule_file import OPENING, RuleFile, read_rules
from fevet.options.commands import LawsOptions
from fevet.report.laws.wording import Wording
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


def rules_in(path: Path, job: Job, descent: Descent, languages: Sequence[str]) -> RuleFile:
    about = descent.inventory, languages, descent.words, descent.stresses
    return read_rules(read_text(path), str(path), job.corpus, *about)


def _warn_of_idle(daughters: Sequence[Daughter], rules: Path | None) -> None:
    uses: Counter[int] = Counter()
    for law in (law for daughter in daughters for law in daughter.laws if law.rule.line):
        uses[law.rule.line] += law.total
    if lines := [str(line) for line, total in sorted(uses.items()) if not total]:
        log.warning(
            "%s, line %s: no attested word has these sounds in this context, or an earlier law "
            "takes them all. Commas list sounds, and spaces join them into a cluster.",
            rules,
            listing(lines, 20),
        )


def _in_table(path: Path | None, family: Family) -> dict[str, dict[str, bool]]:
    """Which words an earlier table of derivations calls regular, if they are still the same."""
    rows = None
    with suppress(FevetError):
        columns = ("Cognateset_ID", "Language_ID", "Concept", "Status")
        rows = read_table(path, columns) if path and path.is_file() else None
    words = Wording(family)
    status = {
        (tidy_id(row["COGNATESET_ID"]), tidy_id(row["LANGUAGE_ID"]), row["CONCEPT"]): row["STATUS"]
        for _, row in rows or ()
    }
    regular: dict[str, dict[str, bool]] = {}
    for daughter in family.daughters if status else ():
        regular[daughter.language] = {}
        for word in daughter.attested:
            key = word.cognateset_id, word.language, words.gloss(word.cognates, word.language)
            if status.get(key):
                regular[daughter.language][word.cognates.key] = status[key] == "regular"
    return regular


def _earlier(
    family: Family, job: Job, options: LawsOptions
) -> tuple[str, dict[str, dict[str, bool]]]:
    """What the rules are compared with, and which words were regular by it."""
    descent, languages = family.descent, family.languages[1:]
    if options.earlier:
        rules = rules_in(options.earlier, job, descent, languages).rules
        since, daughters = str(options.earlier), [descent.tested(*item) for item in rules.items()]
    elif found := _in_table(options.derivations, family):
        return f"the earlier {options.derivations}", found
    elif options.rules and read_text(options.rules).startswith(OPENING):
        since, daughters = "fevet's own laws", list(map(descent.daughter, languages))
    else:
        return "", {}
    return since, {x.language: {d.cognates.key: d.regular for d in x.attested} for x in daughters}


class Review:
    """What fevet has to say on a file of rules. Its findings go by daughter, or by its layer."""

    def __init__(self, family: Family, job: Job, options: LawsOptions) -> None:
        _warn_of_idle(family.daughters, options.rules)
        self.left_over: dict[str, list[Law]] = {}
        self.swaps: dict[str, list[Swap]] = {}
        words = Wording(family)
        for daughter, layer in ((d, layer) for d in family.daughters for layer in d.layers):
            advice = Advice(family.descent, daughter, layer)
            name = words.layer(daughter.language, layer)
            self.left_over[name], self.swaps[name] = advice.left_over(), advice.swaps()
            for earlier, later, effect in advice.feedings():
                log.warning(
                    "%s: line %d should perhaps feed line %d, which would mend %s of %s. Laws "
                    "apply at once, unless a line `then` stands between them.",
                    *(options.rules, earlier.line, later.line),
                    *(counted(len(effect.mended), daughter.unit), name),
                )
        self.since, before = _earlier(family, job, options)
        self.edits: dict[str, Effect] = {
            x.language: effect_of_edit(x, before[x.language])
            for x in family.daughters
            if x.language in before
        }
