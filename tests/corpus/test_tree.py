import pytest

from fevet.corpus.tree import ROOT, Tree

#: ((a, b, (c, d)West)Core, far)Top
TREE = Tree(
    {"Top": ROOT, "Core": "Top", "far": "Top", "a": "Core", "b": "Core", "West": "Core"}
    | {"c": "West", "d": "West"}
)


@pytest.mark.parametrize(
    "witnesses, reached, level",
    [
        ("a b", True, "Core"),
        ("a d", True, "Core"),
        ("c far", True, "Top"),
        ("c Top", True, "Top"),
        ("c d", False, "West"),
        ("c West", False, "West"),
        ("far Top", False, "Top"),
        ("a unplaced", False, "a"),
        ("unplaced", False, None),
    ],
)
def test_an_ancestor_needs_two_branches_or_one_and_an_outsider(witnesses, reached, level):
    assert TREE.reached("Core", [witnesses.split()]) == [reached]
    assert TREE.level(witnesses.split()) == level


def test_descendants_come_before_their_ancestors():
    assert TREE.descendants("Top") == ["a", "b", "c", "d", "West", "Core", "far"]


def test_branches_share_equally():
    assert TREE.weights("Top", "abcd") == {"a": 1 / 3, "b": 1 / 3, "c": 1 / 6, "d": 1 / 6}
    assert TREE.weights("Top", ["a", "b", "far"]) == {"a": 0.25, "b": 0.25, "far": 0.5}
    shares = TREE.weights("West", ["a", "b", "c", "unplaced"])
    assert shares == {"a": 1 / 6, "b": 1 / 6, "c": 1 / 3, "unplaced": 1 / 3}


def test_named_descendants_join_the_tree_and_the_rest_are_outsiders():
    tree = TREE.with_descendants("West", ["e", "c"], ["x", "a"])
    assert tree.descendants("West") == ["c", "d", "e"]
    assert tree.reached("West", [["e", "x"], ["x", "a"]]) == [True, False]
    assert tree.parents["a"] == "Core"
