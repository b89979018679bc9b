"""The result of `fevet.evaluate`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean

from fevet.corpus.sets import Corpus
from fevet.errors import counted, require_choice
from fevet.io.saving.outputs import check_outputs
from fevet.options.commands import BASELINES, PLOT_FORMATS, EvaluateOptions
from fevet.options.values import File, as_path
from fevet.report.items import Item
from fevet.report.page import report
from fevet.report.result import Result
from fevet.report.tables import Table, render_all
from fevet.tasks.evaluate.error_analysis import ErrorAnalysis
from fevet.tasks.evaluate.export import export, figures
from fevet.tasks.evaluate.metrics import Scores, mean
from fevet.tasks.evaluate.outcomes import (
    Outcome,
    bands,
    by_language,
    calibration_error,
    calibration_tables,
    overall,
    score_table,
    top_five,
    word_counts,
)


class Evaluation(Result):
    """Predictions beside the attested words, and the scores that sum them up."""

    _options = EvaluateOptions

    def __init__(
        self,
        name: str,
        outcomes: Sequence[Outcome],
        inputs: Sequence[Path],
        clts: Path | None = None,
        baselines: Mapping[str, Sequence[Outcome]] | None = None,
        tables: Sequence[Table] = (),
        explain: Sequence[Callable[[], list[Item]]] = (),
        cited: Corpus | None = None,
        method: str = "",
        caveat: str = "",
    ) -> None:
        """`tables` are shown with the scores. `explain` gives evidence from the sets of `cited`.

        `method` tells the page's reader how the words were predicted.
        """
        self._method, self._caveat = method, caveat
        self._name, self._inputs, self._clts = name, inputs, clts
        self._outcomes, self._baselines = tuple(outcomes), baselines or {}
        self._more, self._explain, self._cited = tables, explain, cited

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Each tested word, with its prediction."""
        return self._outcomes

    @cached_property
    def languages(self) -> dict[str, Scores]:
        return by_language(self.outcomes)

    @property
    def scores(self) -> Scores:
        """The mean over languages."""
        return mean(self.languages.values())

    @cached_property
    def baselines(self) -> dict[str, Scores]:
        """The same mean for each baseline that was asked for, unless it gave no word at all."""
        systems = self._baselines.items()
        return {
            name: overall(outcomes)
            for name, outcomes in systems
            if any(outcome.predicted for outcome in outcomes)
        }

    @property
    def calibration_error(self) -> float | None:
        """None, like `top_five`, if the predictions carry no probabilities."""
        return calibration_error(self.outcomes) if bands(self.outcomes) else None

    @property
    def top_five(self) -> float | None:
        return top_five(self.outcomes) if bands(self.outcomes) else None

    def render(self, style: str = "pipe", calibration: bool = False, errors: bool = False) -> str:
        """The tables that the command prints."""
        tables = self._with_calibration() if calibration else self._tables()
        return render_all(tables + (self._errors.tables() if errors else []), style)

    def write(self, folder: File, force: bool = False, plot_format: str = "svg") -> None:
        """Every table as text, TSV and LaTeX, and the plots."""
        require_choice("plot format", plot_format, PLOT_FORMATS)
        path = as_path("folder", folder)
        check_outputs(self._inputs, [], force, path)
        export(path, self._with_calibration(), self._errors, plot_format, force, self._caveat)

    def write_report(self, path: File, force: bool = False) -> None:
        """A page with all tables and plots, and every word with its evidence."""
        self._write("report", path, force)

    def _file(self, option: str, path: Path) -> bytes:
        items = [item for part in self._explain for item in part()] or [
            Item(o.set_id, o.language, "", o.predicted, o.probability, o.gold)
            for o in self.outcomes
        ]
        plots = {
            k.replace("-", " ").capitalize(): v for k, v in figures(self._errors, "svg").items()
        }
        scores, *tables = [*self._with_calibration(), *self._errors.tables()]
        name = self._cited.full_name if self._cited else str
        scores = scores._replace(rows=[(name(str(id_)), *rest) for id_, *rest in scores.rows])
        lead, ranked = f"{self.summary}.", sorted(self.languages.items(), key=lambda x: x[1].NED)
        extremes = {"Worst": ranked[-1], "Best": ranked[0]} if len(ranked) > 1 else {}
        for label, (language, its_scores) in extremes.items():
            words = counted(word_counts(self.outcomes)[language], "word")
            lead += (
                f" {label}: {name(language)}, with {its_scores.Exact:.0%} exact and NED "
                f"{its_scores.NED:.3f} in {words}."
            )
        return report(
            "evaluate",
            self._name,
            items,
            self._cited,
            [scores, *tables],
            plots,
            lead=f"{lead} {self._method}",
            caveat=self._caveat,
        )

    @cached_property
    def _errors(self) -> ErrorAnalysis:
        return ErrorAnalysis(self.outcomes, self._clts)

    def _with_calibration(self) -> list[Table]:
        return self._tables() + calibration_tables(self.outcomes)

    def _tables(self) -> list[Table]:
        tables = [score_table(self.outcomes), *self._more]
        return tables + [self._systems()] if self._baselines else tables

    def _systems(self) -> Table:
        """A word that a baseline failed to give counts as wrong, so the table says how many."""
        rows: list[tuple[object, ...]] = [("fevet", *self.scores)]
        for system, outcomes in self._baselines.items():
            name, failed = BASELINES[system], sum(not o.predicted for o in outcomes)
            if system not in self.baselines:
                rows.append((f"{name}: failed on this data", *[None] * len(Scores._fields)))
            else:
                note = f" (no word for {failed} of {len(outcomes)})" if failed else ""
                rows.append((name + note, *self.baselines[system]))
        return Table("systems", "fevet and the baselines", ("System", *Scores._fields), rows)

    @property
    def summary(self) -> str:
        exact = fmean(outcome.right for outcome in self.outcomes)
        summary = f"{counted(len(self.outcomes), 'word')} of {self._name}, {exact:.0%} exact"
        if len(self.languages) > 1:
            languages = f"mean over {counted(len(self.languages), 'language')}"
            summary += f"; {languages}: {self.scores.Exact:.0%} exact"
        return f"{summary}, NED {self.scores.NED:.3f}"
