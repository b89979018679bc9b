import numpy as np
from helpers import EXAMPLE

from fevet.comparison import columns
from fevet.comparison.clustering import Clustering
from fevet.comparison.columns import ColumnTable
from fevet.comparison.dataset import Comparison
from fevet.comparison.mixture import Mixture
from fevet.comparison.rows import Layout, Rows
from fevet.io import read
from fevet.phonology.features import Sounds


def test_the_order_of_the_sets_changes_no_pattern(monkeypatch):
    monkeypatch.setattr(columns, "_SAMPLE", 100)
    comparison = Comparison.of(read(EXAMPLE).corpus, Sounds(), ["ProtoPolynesian"])
    lexicon, rows = comparison.lexicon, comparison.rows
    backwards = np.arange(len(rows.sizes))[::-1]
    order = [np.flatnonzero(rows.set_of == number) for number in backwards]
    reordered = Layout(
        Rows(lexicon, [[rows.forms[row] for row in members] for members in order]),
        comparison.layout.columns[np.concatenate(order)],
    )
    first = ColumnTable(lexicon, comparison.layout, lexicon.languages)
    second = ColumnTable(lexicon, reordered, lexicon.languages)
    assert (first.apart == second.apart).all()
    same_columns = np.argsort(-second.set_of, kind="stable")
    patterns, others = (Clustering(Mixture(table)).patterns() for table in (first, second))
    assert (patterns == others[same_columns]).all()
