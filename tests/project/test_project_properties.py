"""Random edits of a small family with doublets, affixes and gaps."""

import random
from contextlib import suppress

import pytest
from helpers import FIXTURES, is_valid
from projects import changed, files

from fevet import FevetError, Project

SOUNDS = ["p", "t", "k", "s", "m", "z", "a", "i", "u", "ã", "+", "!t/Ø", "x/h"]


def random_edit(project, rng):
    """An edit, and the sets that it may change. None stands for any set."""
    first, second = rng.sample([id_ for id_, words in project.sets.items() if words], 2)
    word = rng.choice(project.sets[first])
    both = {first, second, *(id_ for id_, words in project.sets.items() if word in words)}
    segments = " ".join(rng.choices(SOUNDS, k=rng.randint(1, 7)))
    patterns = project.patterns
    one, other = rng.sample(patterns, 2)
    of_one = {id_ for x in patterns if one.number in (x.number, x.follows) for id_ in x.sets}
    of_both = of_one | {
        id_ for x in patterns if other.number in (x.number, x.follows) for id_ in x.sets
    }
    language = project.words[word]["Language_ID"]
    return rng.choice(
        [
            (lambda: project.edit_word(word, segments=segments, note='a, "b"\nc'), both - {second}),
            (lambda: project.edit_word(word, loan=True), both),
            (lambda: project.add_word(language, "a new gloss", segments, first), {first}),
            (lambda: project.remove_word(word), both),
            (lambda: project.move_word(word, rng.choice([second, None])), both),
            (lambda: project.move_word(word, second, morpheme=rng.randint(1, 2)), both),
            (lambda: project.merge_sets(first, second), {first, second}),
            (lambda: project.split_set(first, project.sets[first][:2]), {first}),
            (lambda: project.edit_set(first, proto_form=segments, note="mine"), {first}),
            (
                lambda: project.move_sound(word, first, rng.randint(1, 3), rng.choice([-1, 2])),
                {first},
            ),
            (lambda: project.bracket(word, first, [1]), {first}),
            (lambda: project.decide(one.number, rng.choice(["X", "∅", "a b"])), of_one),
            (lambda: project.split_pattern(one.number, context="_ #"), set()),
            (lambda: project.merge_patterns(one.number, other.number), of_both),
            (lambda: project.move_column(first, 1, one.number), {first}),
            (project.propose_again, None),
        ]
    )


def summary(project):
    return project.proto_forms, project.sets, project.patterns, dict(project.words)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_stay_local_reopen_and_can_be_undone(tmp_path, seed):
    data, rng = FIXTURES / "decisions" / "lapse-before.tsv", random.Random(seed)
    project = Project.create(data, tmp_path / "project", "Anc")
    start = files(project)
    for _ in range(30):
        forms, alignments = project.proto_forms, {x: project.alignment(x) for x in project.sets}
        make, touched = random_edit(project, rng)
        with suppress(FevetError):
            make()
        if touched is not None:
            now = {x: project.alignment(x) for x in project.sets}
            differing = changed(forms, project.proto_forms) | changed(alignments, now)
            assert differing & alignments.keys() <= touched, project.history.done[-1]
    assert len(project.history.done) > 15 and is_valid(project.folder)
    reopened, end = Project.open(project.folder), files(project)
    assert summary(reopened) == summary(project)
    while reopened.history.done:
        reopened.undo()
    assert files(project) == start
    while project.history.undone:
        project.redo()
    assert files(project) == end
