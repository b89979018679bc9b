"""The model file: safetensors, with JSON metadata. Loading one runs no code."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from fevet.corpus.sets import CognateSet, Corpus, Form
from fevet.errors import FevetError
from fevet.io.saving.staging import write_file
from fevet.models.calibration import Calibration
from fevet.models.trained import Model, NetworkWeights
from fevet.models.transformer.vocabulary import Vocabulary
from fevet.options.presets import Architecture
from fevet.phonology.notation import normalise
from fevet.phonology.prosody import Prosody

FORMAT_VERSION = 2
DATA = Path(__file__).parent.parent / "data"
SHIPPED_BASE = DATA / "base.fevet"
SHIPPED_DECODER = DATA / "decoder.safetensors"
_KEY = "fevet"
_RETRAIN = "Copy it again, or make a new one with fevet.train."


def _checksum(content: Mapping[str, Any], tensors: NetworkWeights) -> str:
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].tobytes())
    return digest.hexdigest()


def save_model(model: Model, path: Path, force: bool = False, half: bool = False) -> None:
    """Write a model. `half` stores the networks in 16 bits, which changes them slightly."""
    vocabulary = model.vocabulary
    tensors = {
        "vectors": vocabulary.vectors,
        "counts": vocabulary.counts,
    }
    networks = {f"network{i}": network for i, network in enumerate(model.networks)}
    for owner, network in (
        networks | ({"imputer": model.imputer} if model.imputer else {})
    ).items():
        for name, tensor in network.items():
            tensors[f"{owner}/{name}"] = tensor.astype(np.float16) if half else tensor
    tensors = {name: np.asarray(tensor, order="C") for name, tensor in tensors.items()}
    content = {
        "format_version": FORMAT_VERSION,
        "architecture": model.architecture and asdict(model.architecture),
        "networks": len(networks),
        "beam": model.beam,
        "decoder": model.decoder,
        "trust": {
            dataset: asdict(calibration) for dataset, calibration in model.calibration.items()
        },
        "record": model.record,
        "sounds": vocabulary.sounds,
        "languages": vocabulary.languages,
        "ancestors": vocabulary.ancestors.tolist(),
        "datasets": [_corpus_to_json(corpus) for corpus in model.corpora],
    }
    content["sha256"] = _checksum(content, tensors)
    write_file(path, save(tensors, {_KEY: json.dumps(content, ensure_ascii=False)}), force)


def _corpus_to_json(corpus: Corpus) -> dict[str, Any]:
    return {
        "name": corpus.name,
        "languages": corpus.languages,
        "reconstructed": {id_: corpus.is_reconstructed(id_) for id_ in corpus.languages},
        "spellings": corpus.spellings,
        "sets": [
            [s.id, s.scope, [[f.language, " ".join(f.sounds)] for f in s.witnesses.values()]]
            for s in corpus.informative
        ],
        "glosses": [corpus.gloss(s.concept) for s in corpus.informative],
        "parts": [
            [[f.boundaries, f.bracketed, f.columns, *f.prosody] for f in s.witnesses.values()]
            for s in corpus.informative
        ],
    }


def _form(language: str, word: str, gloss: str, *marks: tuple[int, ...]) -> Form:
    """A stored word. Its `marks` are its boundaries, brackets and columns, and then its prosody."""
    form = Form("", language, tuple(word.split(" ")), gloss)
    if not any(marks):
        return form
    boundaries, bracketed, columns, *prosody = marks
    return replace(
        form, boundaries=boundaries, bracketed=bracketed, columns=columns, prosody=Prosody(*prosody)
    )


def _corpus_from_json(stored: dict[str, Any]) -> Corpus:
    glosses = stored.get("glosses") or [""] * len(stored["sets"])
    parts = stored.get("parts") or [[()] * len(words) for *_, words in stored["sets"]]
    sets = []
    for (id_, scope, words), gloss, marks_by_word in zip(
        stored["sets"], glosses, parts, strict=True
    ):
        forms = (
            _form(language, word, gloss, *map(tuple, marks))
            for (language, word), marks in zip(words, marks_by_word, strict=True)
        )
        sets.append(CognateSet(id_, tuple(forms), scope))
    return Corpus(
        stored["name"],
        tuple(stored["languages"]),
        tuple(sets),
        spellings=stored["spellings"],
        reconstructed=stored.get("reconstructed", {}),
    )


def is_model(path: Path) -> bool:
    """Whether a file is named as a model, or starts as safetensors do: a length, then JSON."""
    if path.suffix == ".fevet" or not path.is_file():
        return path.suffix == ".fevet"
    with path.open("rb") as file:
        return file.read(10)[5:] == b'\0\0\0{"'


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise FevetError(f"There is no model file {path}. Check the path, or run fevet.train.")
    try:
        with safe_open(path, "np") as file:
            metadata = file.metadata() or {}
        if _KEY not in metadata:
            raise FevetError(f"{path} is some other program's model. Make one with fevet.train.")
        content = json.loads(metadata[_KEY])
        if content["format_version"] > FORMAT_VERSION:
            raise FevetError(
                f"{path} has format version {content['format_version']}, and this fevet reads up "
                f"to {FORMAT_VERSION}. Upgrade fevet."
            )
        tensors = load_file(path)
        if content.pop("sha256") != _checksum(content, tensors):
            raise FevetError(f"{path} is damaged: its checksum is wrong. {_RETRAIN}")
        return _model(_migrated(content, tensors), tensors)
    except FevetError:
        raise
    except (SafetensorError, OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise FevetError(f"{path} is damaged or not a fevet model ({error}). {_RETRAIN}") from error


def _migrated(content: dict[str, Any], tensors: NetworkWeights) -> dict[str, Any]:
    """The content in today's format.

    Version 1 held a ranker, whose place the decoder takes, and kept stress marks on sounds.
    """
    if content["format_version"] > 1:
        return content
    renamed = {old: normalise(old) or old for old in content["sounds"]}

    def word(sounds: str) -> str:
        return " ".join(renamed[sound] for sound in sounds.split(" "))

    datasets = [
        stored
        | {
            "spellings": {
                language: {
                    renamed.get(sound, sound): written for sound, written in spellings.items()
                }
                for language, spellings in stored["spellings"].items()
            },
            "sets": [
                [id_, scope, [[speaker, word(text)] for speaker, text in words]]
                for id_, scope, words in stored["sets"]
            ],
        }
        for stored in content["datasets"]
    ]
    return content | {
        "decoder": any(name.startswith("ranker/") for name in tensors),
        "trust": {},
        "sounds": [*renamed.values()],
        "datasets": datasets,
    }


def _model(content: dict[str, Any], tensors: NetworkWeights) -> Model:
    vocabulary = Vocabulary(
        tuple(content["sounds"]),
        tensors["vectors"],
        tuple((dataset, id_) for dataset, id_ in content["languages"]),
        np.array(content["ancestors"]),
        tensors["counts"],
    )

    def owned(owner: str) -> NetworkWeights:
        prefix = f"{owner}/"
        return {k.removeprefix(prefix): t for k, t in tensors.items() if k.startswith(prefix)}

    return Model(
        vocabulary,
        [_corpus_from_json(stored) for stored in content["datasets"]],
        content["beam"],
        content["architecture"] and Architecture(**content["architecture"]),
        [owned(f"network{i}") for i in range(content["networks"])],
        content["decoder"],
        owned("imputer") or None,
        content["record"],
        {
            dataset: Calibration(
                **calibration | {k: tuple(calibration.get(k, ())) for k in ("languages", "hidden")}
            )
            for dataset, calibration in content["trust"].items()
        },
    )
