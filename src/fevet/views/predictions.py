"""The predicted words of the languages that a set lacks, with their evidence."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from fevet.comparison.evidence import Evidence
from fevet.corpus.citing import running_text
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus
from fevet.models.fitted import FittedModel
from fevet.models.marking import marked
from fevet.models.storage import load_model
from fevet.models.training import learn
from fevet.options.settings import Settings
from fevet.phonology.notation import GAP
from fevet.project.texts import declared_affixes
from fevet.tasks.project import Project
from fevet.tasks.reconstruct.listing import reflex
from fevet.views.scene import Json, Scene
from fevet.views.slow import Basis, Slow, kept

#: The evidence for a sound names so many witnesses, and for each so many sets.
MAX_WITNESSES, MAX_SETS = 3, 4


def model_path(folder: Path, language: str) -> Path:
    """Where a project keeps the Transformer that was trained for a language."""
    return folder / "models" / f"{quote(language, safe='')}.fevet"


def _by_counts(project: Project) -> FittedModel:
    corpus = replace(project.state.corpus(), ancestor=None)
    corpus = replace(corpus, affixes=declared_affixes(project.state, corpus))
    return learn(corpus, training=Settings.of(preset="instant").training)


def _trained(path: Path, corpus: Corpus) -> tuple[FittedModel, str]:
    model = FittedModel(load_model(path), corpus)
    learned, present = ({x.words for x in data.informative} for data in (model.training, corpus))
    return model, "the Transformer" + ", trained before your latest edits" * (learned != present)


def _evidence(column: Evidence, corpus: Corpus) -> Json:
    witnesses = [
        {
            "language": corpus.full_name(witness.language),
            "sound": reflex(witness.sound),
            "context": "" if witness.context == "_" else witness.context,
            "count": witness.count,
            "total": witness.total,
            "for": witness.supporting[:MAX_SETS],
            "against": [set_id for set_id, _ in witness.contradicting[:MAX_SETS]],
        }
        for witness in column.witnesses
        if witness.total
    ]
    return {"sound": reflex(column.sound), "witnesses": witnesses[:MAX_WITNESSES]}


def _described(prediction: Prediction, model: FittedModel, method: str) -> Json:
    (columns,) = model.correspondences.explain([prediction])
    return {
        "language": model.data.full_name(prediction.language),
        "word": running_text(prediction.segments),
        "probability": prediction.probability,
        "method": method,
        "warnings": prediction.warnings,
        "alternatives": [
            [running_text(x.segments), x.probability] for x in prediction.alternatives
        ],
        "evidence": [_evidence(x, model.data) for x in columns if x.sound != GAP or x.witnesses],
    }


def _predict(project: Project, set_id: str, *languages: tuple[str, int]) -> list[Json]:
    """Each language comes with the time of its trained model, or with 0 if it has none."""
    counts = kept(project, Basis.WORDS, "counts", lambda: _by_counts(project))
    corpus, described = counts.data, []
    cognates = next((cognates for cognates in corpus.sets if cognates.id == set_id), None)
    for language, trained_at in languages if cognates else ():
        assert cognates
        query = corpus.query(cognates, language, project.state.settings.without)
        if not query.witnesses or language in cognates.withheld or language not in counts.languages:
            continue
        model, method = counts, "the correspondences"
        if trained_at:
            path = model_path(project.folder, language)
            model, method = kept(
                project, Basis.WORDS, (path, trained_at), partial(_trained, path, corpus)
            )
        (prediction,) = marked(model.predict([query]), model.correspondences.comparison)
        described.append(_described(prediction, model, method))
    return described


PREDICTIONS = Slow(_predict, Basis.WORDS, lane="predictions")


def predictions(scene: Scene, set_id: str) -> Json:
    present = {member.language for member in scene.state.set(set_id).members}
    paths = {x: model_path(scene.project.folder, x) for x in scene.spoken if x not in present}
    if not paths:
        return {"items": []}
    times = {id_: path.stat().st_mtime_ns if path.is_file() else 0 for id_, path in paths.items()}
    outcome = scene.ask(PREDICTIONS, set_id, *times.items())
    return outcome.status | {"items": outcome.value or []}
