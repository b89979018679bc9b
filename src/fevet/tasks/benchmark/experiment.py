"""Running the published benchmarks. Nothing here reads an answer."""

import hashlib
import logging
import multiprocessing
import re
import shutil
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from fevet import __version__
from fevet.corpus.sets import Corpus, Query
from fevet.errors import FevetError, suggestion
from fevet.io.saving.staging import write_working_file
from fevet.models.fitted import FittedModel
from fevet.models.seen import warn_if_base_has_seen
from fevet.models.storage import load_model, save_model
from fevet.models.training import learn
from fevet.options.presets import PRETRAINING, Architecture
from fevet.options.settings import Question, Runtime, Settings, Start, Training
from fevet.report.predictions import prediction_table
from fevet.report.tables import Table
from fevet.tasks.benchmark.data import ProtoData, ReflexData, WikiHanData
from fevet.tasks.evaluate.baselines import Baseline
from fevet.util.processes import map_in_processes
from fevet.util.progress import progress
from fevet.util.workers import Workers, cores, process_workers

#: Each task's proportions, with their numbers of folds. WikiHan's are of the proto-forms kept.
PROPORTIONS = {
    "reflex": {0.1: 1, 0.3: 1, 0.5: 1},
    "proto": {0.1: 10, 0.5: 10, 0.8: 10},
    "wikihan": {1.0: 1, 0.1: 4},
}
_DATA: dict[str, type[ReflexData | ProtoData | WikiHanData]] = {
    "reflex": ReflexData,
    "proto": ProtoData,
    "wikihan": WikiHanData,
}
#: The split whose test items the zero-shot condition uses.
ZERO_SHOT = 0.8
_SECONDS_A_UNIT = 3


class Pretraining(Enum):
    """The shipped base model, the paper's data, or only the task's own."""

    SHIPPED = "shipped"
    PAPER = "paper"
    NONE = "none"


def _named(base: Path | Start) -> str:
    """A base as part of a folder's name. A file goes by its content, since names repeat."""
    if isinstance(base, Start):
        return f"base-{base.value}" if base.value else ""
    load_model(base)  # A missing or damaged file is refused here, by name.
    return f"base-{base.stem}-{hashlib.sha256(base.read_bytes()).hexdigest()[:10]}"


class Part(NamedTuple):
    """One training and one file of predictions. Reflex prediction has a single fold."""

    dataset: str
    proportion: float
    fold: int


@dataclass(frozen=True)
class Experiment:
    folder: Path
    output: Path
    task: str
    settings: Settings
    #: "fevet", or one of the baselines.
    system: str = "fevet"
    pretraining: Pretraining = Pretraining.SHIPPED
    pretraining_budget: float = 1.0
    fine_tuning: bool = True
    zero_shot: bool = False

    def __post_init__(self) -> None:
        if self.zero_shot and self.task != "proto":
            raise FevetError("--zero-shot reconstructs proto-forms. Use it with --task proto.")
        if self.settings.training.impute and self.task != "proto":
            raise FevetError("--impute comes before reconstruction. Use it with --task proto.")
        if self.task == "wikihan" and self.pretraining is Pretraining.PAPER:
            raise FevetError("The paper has no pre-training for WikiHan. Use --pretraining none.")
        if (
            self.pretraining is Pretraining.SHIPPED
            and not self.settings.training.recipe().shipped_base
        ):
            raise FevetError(
                "The shipped base is another network. Use --pretraining paper or none."
            )

    @property
    def _start(self) -> str:
        """Everything that pre-training depends on, as part of a file name."""
        s = self.settings.training
        words = [
            self.task,
            s.preset,
            f"pretraining-{self.pretraining.value}",
            "ipa-only" if s.ipa_only else "",
            f"x{self.pretraining_budget:g}" if self.pretraining_budget != 1 else "",
            f"seed-{s.seed}" if s.seed else "",
            "clts" if self.settings.runtime.clts else "",
        ]
        return "_".join(filter(None, words))

    @cached_property
    def results(self) -> Path:
        """The folder of this experiment's predictions. No other settings or version share it."""
        if self.system != "fevet":
            return self.output / f"{self.task}_{self.system}{'_zero-shot' * self.zero_shot}"
        s = self.settings.training
        words = [
            self._start,
            "no-fine-tuning" if not self.fine_tuning else "",
            "zero-shot" if self.zero_shot else "",
            f"budget-{s.budget:g}" if s.budget != 1 else "",
            f"impute-{s.impute}" if s.impute else "",
            "novel-sounds" if self.settings.question.novel_sounds else "",
            _named(s.base),
            f"fevet-{__version__}",
        ]
        return self.output / "_".join(filter(None, words))

    def file(self, unit: Part) -> Path:
        return self.results / f"{unit.proportion:g}" / f"{unit.dataset}-{unit.fold}.tsv"

    def units(
        self,
        proportions: Sequence[float] = (),
        folds: Sequence[int] = (),
        datasets: Sequence[str] = (),
    ) -> list[Part]:
        sizes = PROPORTIONS[self.task]
        offered = [ZERO_SHOT] if self.zero_shot else list(sizes)
        all_folds = range(1, max(sizes.get(p, 1) for p in proportions or offered) + 1)
        names = _DATA[self.task](self.folder).datasets
        for option, chosen, known in (
            ("--proportion", proportions, offered),
            ("--folds", folds, all_folds),
            ("--datasets", datasets, names),
        ):
            if wrong := [str(value) for value in chosen if value not in known]:
                raise FevetError(
                    f"{option}: there is no {wrong[0]}. {suggestion(wrong[0], map(str, known))}"
                )
        return [
            Part(name, proportion, fold)
            for fold in dict.fromkeys(folds) or all_folds
            for proportion in dict.fromkeys(proportions) or offered
            for name in dict.fromkeys(datasets) or names
            if fold <= sizes[proportion]
        ]

    def problem(self, unit: Part) -> tuple[Corpus, list[Query], str | None]:
        """What a system may learn from, what it is asked, and the ancestor."""
        if self.task == "reflex":
            reflexes, key = ReflexData(self.folder), unit[:2]
            return reflexes.training(*key), reflexes.queries(*key), None
        if self.task == "wikihan":
            large = WikiHanData(self.folder)
            queries = large.queries()
            return large.training(*unit[1:]), queries, queries[0].language
        data = ProtoData(self.folder)
        ancestor = data.ancestor(*unit)
        training = data.all_daughters(*unit) if self.zero_shot else data.training(*unit)
        return training, [Query(s, ancestor) for s in data.daughters(*unit)], ancestor

    def base(self, unit: Part, runtime: Runtime) -> Path | Start:
        """What the unit starts from. A pre-trained model is made once, by whoever comes first."""
        training = self.settings.training
        on_daughters = self.task == "proto" and training.preset == "paper"
        given = training.base is not Start.USUAL or self.pretraining is Pretraining.SHIPPED
        if given or not training.recipe().network:
            return training.base
        if self.pretraining is Pretraining.NONE and not on_daughters:
            return Start.SCRATCH
        part = f"_{unit.proportion:g}" if self.task == "reflex" else ""
        path = self.output / "models" / f"{self._start}{part}.fevet"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                self._pretrain(unit, runtime, path)
        return path

    def _pretrain(self, unit: Part, runtime: Runtime, path: Path) -> None:
        from fevet.models.networks import fit_networks

        if self.task == "reflex":
            corpora = ReflexData(self.folder).pretraining(unit.proportion)
        else:
            corpora = ProtoData(self.folder).pretraining(
                ZERO_SHOT, self.pretraining is Pretraining.PAPER
            )
        chosen = self.settings.training
        recipe = chosen.recipe(for_ancestor=self.task == "proto")
        if chosen.preset != "paper":
            network = replace(Architecture(), inputs=recipe.architecture.inputs)
            recipe = replace(recipe, architecture=network, from_scratch=PRETRAINING)
        training = Training(
            chosen.preset, chosen.seed, Start.SCRATCH, self.pretraining_budget, chosen.ipa_only
        )
        checkpoint = path.with_suffix(".checkpoint")
        save_model(
            fit_networks(corpora, recipe, Question(), training, runtime, (), checkpoint), path
        )
        shutil.rmtree(checkpoint, ignore_errors=True)

    def _model(
        self, unit: Part, corpus: Corpus, ancestor: str | None, runtime: Runtime
    ) -> FittedModel:
        base, chosen = self.base(unit, runtime), self.settings.training
        question = Question(ancestor=ancestor, novel_sounds=self.settings.question.novel_sounds)
        knows_the_task = self.task == "reflex" and self.pretraining is Pretraining.PAPER
        if not self.fine_tuning and knows_the_task and isinstance(base, Path):
            return FittedModel(load_model(base), corpus, runtime, None, question.novel_sounds)
        untrained = not self.fine_tuning or (self.zero_shot and chosen.preset == "paper")
        training = replace(chosen, base=base, budget=0 if untrained else chosen.budget)
        return learn(corpus, question, training, runtime)

    @cached_property
    def _zero_shot(self) -> dict[str, FittedModel]:
        """By family. Without proto-forms, all its folds have the same training data."""
        return {}

    def run_unit(self, unit: Part, device: str | None) -> None:
        training, queries, ancestor = self.problem(unit)
        queries = [query for query in queries if query.witnesses]
        if self.system == "fevet":
            kept = self._zero_shot if self.zero_shot else {}
            if unit.dataset not in kept:
                runtime = replace(self.settings.runtime, device=device)
                if self.base(unit, runtime) == self.settings.training.base:
                    warn_if_base_has_seen(self.settings.training, training)
                kept[unit.dataset] = self._model(unit, training, ancestor, runtime)
            table = prediction_table(kept[unit.dataset].predict(queries), "fevet")
        else:
            proposals = Baseline(self.system, training).propose(queries)
            rows = [
                (q.cognates.id, q.language, " ".join(p.word))
                for q, p in zip(queries, proposals, strict=True)
            ]
            table = Table("", "", ("Cognateset_ID", "Language_ID", "Segments"), rows)
        write_working_file(self.file(unit), table.file(self.file(unit)))

    def _devices(self) -> list[str]:
        if self.system != "fevet" or not self.settings.training.recipe().network:
            return ["cpu"]
        from fevet.models.transformer.devices import all_devices

        return all_devices(self.settings.runtime.device)

    def run(self, units: Sequence[Part], jobs: int = 1) -> None:
        """Make the predictions that are not there yet, over `jobs` cores or GPUs."""
        todo = [unit for unit in units if not self.file(unit).exists()]
        with progress("benchmark", len(units), "run", len(units) - len(todo)) as bar:
            if jobs == 1:
                run = partial(self.run_unit, device=self.settings.runtime.device)
                # A training uses all cores by itself, and zero-shot folds share their model.
                apart = not (self.settings.training.recipe().network or self.zero_shot)
                seconds = _SECONDS_A_UNIT * len(todo)
                with process_workers(seconds) if apart else nullcontext(Workers()) as team:
                    for _ in team.map(run, todo):
                        bar.update()
                return
            run = partial(self._run_in_worker, self._devices())
            threads = max(1, cores() // jobs)
            with closing(map_in_processes(jobs, run, todo, threads, may_fork=False)) as finished:
                for _ in finished:
                    bar.update()

    def _run_in_worker(self, devices: Sequence[str], unit: Part) -> None:
        """The workers' names end in consecutive numbers, by which they share out the devices."""
        logging.getLogger("fevet").setLevel(logging.WARNING)
        number = int(re.findall(r"\d+", multiprocessing.current_process().name)[-1])
        self.run_unit(unit, devices[number % len(devices)])
