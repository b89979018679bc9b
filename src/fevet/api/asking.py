"""What `fevet.ask` calls. Scripts have `Reconstructor.predict_word`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fevet.api.opening import Options, open_job, training_rows
from fevet.errors import FevetError
from fevet.io.reconstructions import with_status
from fevet.io.typed import Typist
from fevet.io.wordlists.objects import WordlistInMemory
from fevet.io.words import Tokens
from fevet.models.storage import is_model, load_model
from fevet.reading import Reading
from fevet.tasks import ask as task


def ask(path: Path, words: Mapping[str, str], **settings: Any) -> task.WhatIf:
    """What the other languages would have for `words`. `path` is a dataset or a model."""
    if is_model(path):
        if settings.get("model"):
            raise FevetError(f"{path} is a model already. Give a dataset, or leave out --model.")
        rows = training_rows(load_model(path), path, settings.get("dataset"))
        options = Options.of(None, settings | {"model": path})
        source = WordlistInMemory(rows, Reading(cognate_scope="global"))
        source.corpus = with_status(source, options.reading)
        job = options.job(source)
    else:
        job = open_job(path, **settings)
    typist = Typist(job.corpus, Reading(profile=settings.get("profile")))
    typed: dict[str, Tokens] = {}
    for name, word in words.items():
        language = job.language(name)
        found = typist.words(word, language, f"{name}={word}")
        if len(found) != 1:
            raise FevetError(f"{name}={word} is not one word. Give one, in IPA.")
        if typed.setdefault(language, found[0].tokens) != found[0].tokens:
            raise FevetError(f"{language} has two words. Ask for one at a time.")
    return task.ask(job, typed)
