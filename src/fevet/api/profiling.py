"""`fevet.draft_profile`."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.api.opening import Options, open_source
from fevet.phonology.features import Sounds
from fevet.tasks.profile import DraftProfile
from fevet.values import File

log = logging.getLogger("fevet")


def draft_profile(
    data: Any,
    target: str | Sequence[str] | None = None,
    *,
    output: File | None = None,
    force: bool = False,
    **settings: Any,
) -> DraftProfile:
    """Draft an orthography profile for all languages or for `target`, to correct and then use.

    The data and the settings are those of `Reconstructor`.
    """
    options = Options.of(target, settings)
    source = open_source(data, options.reading)
    languages = [source.corpus.language(name) for name in options.settings.question.targets]
    sounds = Sounds(options.settings.runtime.clts)
    draft = DraftProfile(source, languages, sounds, options.inputs(source))
    if output:
        draft.write(output, force)
        log.info("Wrote %s: %s.", output, draft.summary)
        log.info("Correct its column IPA, and then give it as --profile.")
    return draft
