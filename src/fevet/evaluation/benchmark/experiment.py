"""Running the experiments of the paper's Tables 3 and 4. Nothing here reads an answer."""

import logging
import multiprocessing
import os
import shutil
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import torch
from filelock import FileLock

from fevet.corpus.sets import Corpus, Prediction, Query
from fevet.errors import FevetError, suggestion
from fevet.evaluation.baselines import baseline
from fevet.evaluation.benchmark.data import ProtoData, ReflexData
from fevet.formats.flat import prediction_table, tsv
from fevet.model.networks import fit_networks
from fevet.model.predicting import Predictor
from fevet.model.storage import load_model, save_model
from fevet.model.training import fit
from fevet.neural.devices import resolve_device
from fevet.settings import PRETRAINING, Architecture, Settings
from fevet.util.progress import progress
from fevet.util.writing import write_file

PROPORTIONS = {"reflex": (0.1, 0.3, 0.5), "proto": (0.1, 0.5, 0.8)}
#: The split whose test items the zero-shot condition uses.
ZERO_SHOT = 0.8


class Unit(NamedTuple):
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
    #: "shipped": the base model; "paper": the paper's data; "none": the task's own.
    pretraining: str = "shipped"
    pretraining_budget: float = 1.0
    fine_tuning: bool = True
    zero_shot: bool = False

    def __post_init__(self) -> None:
        if self.zero_shot and self.task != "proto":
            raise FevetError("--zero-shot reconstructs proto-forms. Use it with --task proto.")
        if self.settings.impute != "none" and self.task != "proto":
            raise FevetError("--impute comes before reconstruction. Use it with --task proto.")
        if self.pretraining == "shipped" and not self.settings.recipe.shipped_base:
            raise FevetError(
                "The shipped base is another network. Use --pretraining paper or none."
            )

    @property
    def _start(self) -> str:
        """Everything that pre-training depends on, as part of a file name."""
        s = self.settings
        words = [
            self.task,
            s.preset,
            f"pretraining-{self.pretraining}",
            "ipa-only" * s.ipa_only,
            f"x{self.pretraining_budget:g}" * (self.pretraining_budget != 1),
            f"seed-{s.seed}" * bool(s.seed),
            "clts" * bool(s.clts),
        ]
        return "_".join(filter(None, words))

    @property
    def results(self) -> Path:
        """The folder of this experiment's predictions. Other settings never share it."""
        if self.system != "fevet":
            return self.output / f"{self.task}_{self.system}{'_zero-shot' * self.zero_shot}"
        s = self.settings
        words = [
            self._start,
            "no-fine-tuning" * (not self.fine_tuning),
            "zero-shot" * self.zero_shot,
            f"budget-{s.budget:g}" * (s.budget != 1),
            f"impute-{s.impute}" * (s.impute != "none"),
            "novel-sounds" * s.novel_sounds,
            f"base-{Path(s.base).stem}" if s.base else "",
        ]
        return self.output / "_".join(filter(None, words))

    def file(self, unit: Unit) -> Path:
        return self.results / f"{unit.proportion:g}" / f"{unit.dataset}-{unit.fold}.tsv"

    def units(
        self,
        proportions: Sequence[float] = (),
        folds: Sequence[int] = (),
        datasets: Sequence[str] = (),
    ) -> list[Unit]:
        offered = (ZERO_SHOT,) if self.zero_shot else PROPORTIONS[self.task]
        all_folds = range(1, 11) if self.task == "proto" else range(1, 2)
        names = (ProtoData if self.task == "proto" else ReflexData)(self.folder).datasets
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
            Unit(name, proportion, fold)
            for fold in dict.fromkeys(folds) or all_folds
            for proportion in dict.fromkeys(proportions) or offered
            for name in dict.fromkeys(datasets) or names
        ]

    def problem(self, unit: Unit) -> tuple[Corpus, list[Query], str | None]:
        """What a system may learn from, what it is asked, and the ancestor."""
        if self.task == "reflex":
            reflexes, key = ReflexData(self.folder), unit[:2]
            return reflexes.training(*key), reflexes.queries(*key), None
        data = ProtoData(self.folder)
        ancestor = data.ancestor(*unit)
        training = data.all_daughters(*unit) if self.zero_shot else data.training(*unit)
        return training, [Query(s, ancestor) for s in data.daughters(*unit)], ancestor

    def base(self, unit: Unit, settings: Settings) -> str | Path | None:
        """What the unit starts from. A pre-trained model is made once, by whoever comes first."""
        on_daughters = self.task == "proto" and settings.preset == "paper"
        if settings.base or self.pretraining == "shipped":
            return settings.base
        if self.pretraining == "none" and not on_daughters:
            return "none"
        part = f"_{unit.proportion:g}" * (self.task == "reflex")
        path = self.output / "models" / f"{self._start}{part}.fevet"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                self._pretrain(unit, settings, path)
        return path

    def _pretrain(self, unit: Unit, settings: Settings, path: Path) -> None:
        if self.task == "reflex":
            corpora = ReflexData(self.folder).pretraining(unit.proportion)
        else:
            corpora = ProtoData(self.folder).pretraining(ZERO_SHOT, self.pretraining == "paper")
        recipe = replace(settings.recipe, members=1)
        if settings.preset != "paper":
            network = replace(Architecture(), inputs=recipe.architecture.inputs)
            recipe = replace(recipe, architecture=network, from_scratch=PRETRAINING)
        everyone = replace(settings, base="none", ancestor=None, budget=self.pretraining_budget)
        checkpoint = path.with_suffix(".checkpoint")
        save_model(fit_networks(corpora, everyone, recipe, (), checkpoint), path)
        shutil.rmtree(checkpoint, ignore_errors=True)

    def _predictor(self, unit: Unit, training: Corpus, settings: Settings) -> Predictor:
        settings = replace(settings, base=self.base(unit, settings))
        if not self.fine_tuning and self.task == "reflex" and self.pretraining == "paper":
            model = load_model(Path(str(settings.base)))
        else:
            untrained = not self.fine_tuning or (self.zero_shot and settings.preset == "paper")
            model = fit([training], replace(settings, budget=0) if untrained else settings)
        return Predictor(model, training, settings)

    @cached_property
    def _zero_shot(self) -> dict[str, Predictor]:
        """By family. Without proto-forms, all its folds have the same training data."""
        return {}

    def _predict(
        self, unit: Unit, training: Corpus, queries: list[Query], settings: Settings
    ) -> list[Prediction]:
        kept = self._zero_shot if self.zero_shot else {}
        if unit.dataset not in kept:
            kept[unit.dataset] = self._predictor(unit, training, settings)
        return kept[unit.dataset].predict(queries)

    def run_unit(self, unit: Unit, device: str) -> None:
        training, queries, ancestor = self.problem(unit)
        queries = [query for query in queries if query.witnesses]
        if self.system == "fevet":
            settings = replace(self.settings, ancestor=ancestor, device=device)
            content = prediction_table(self._predict(unit, training, queries, settings), "fevet")
        else:
            words = baseline(self.system, training, queries)
            rows = (
                (q.cognates.id, q.language, " ".join(w))
                for q, w in zip(queries, words, strict=True)
            )
            content = tsv(("Cognateset_ID", "Language_ID", "Segments"), rows).encode()
        write_file(self.file(unit), content, force=True)

    def run(self, units: Sequence[Unit], jobs: int = 1) -> None:
        """Make the predictions that are not there yet, over `jobs` cores or GPUs."""
        todo = [unit for unit in units if not self.file(unit).exists()]
        devices = [str(resolve_device(self.settings.device))]
        if devices == ["cuda"]:
            devices = [f"cuda:{i}" for i in range(torch.cuda.device_count())]
        with progress("benchmark", len(units), "run", len(units) - len(todo)) as bar:
            if jobs == 1:
                for unit in todo:
                    self.run_unit(unit, devices[0])
                    bar.update()
                return
            context = multiprocessing.get_context("spawn")
            free = context.SimpleQueue()
            for job in range(jobs):
                free.put(devices[job % len(devices)])
            threads = max(1, (os.cpu_count() or 1) // jobs)
            with ProcessPoolExecutor(jobs, context, _start_worker, (free, threads)) as pool:
                try:
                    for done in as_completed([pool.submit(_work, self, unit) for unit in todo]):
                        done.result()
                        bar.update()
                except BaseException:
                    for worker in multiprocessing.active_children():
                        worker.terminate()
                    raise


_worker_device: list[str] = []


def _start_worker(free: "multiprocessing.SimpleQueue[str]", threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    logging.getLogger("fevet").setLevel(logging.WARNING)
    torch.set_num_threads(threads)
    _worker_device.append(free.get())


def _work(experiment: Experiment, unit: Unit) -> None:
    experiment.run_unit(unit, _worker_device[0])
