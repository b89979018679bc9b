"""What a project knows besides its tables: its ancestor, and which words take part."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from fevet.errors import FevetError
from fevet.project.schema import FORMAT_VERSION, SETTINGS


@dataclass(frozen=True)
class ProjectSettings:
    name: str
    #: The ID of the language that is reconstructed. A tree may name further ones below it.
    ancestor: str
    #: The languages that are no witnesses.
    without: Sequence[str] = ()
    #: Whether loans and doubtful members are compared.
    loans: bool = False
    doubtful: bool = False
    #: Whether a reconstructed language is a witness for its descendants.
    with_reconstructions: bool = False
    #: The groups of sounds that count as one in judging a word, each as in `i=j`.
    equivalent: Sequence[str] = ()
    #: Of the dictionary.
    title: str = ""
    author: str = ""
    #: Whether the units of the patterns are initials, rhymes and tones, and not single sounds.
    rhymes: bool = False

    def text(self) -> str:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"

    @classmethod
    def of(cls, text: str) -> "ProjectSettings":
        try:
            fields = json.loads(text)
            version = fields.pop("format_version")
            if version <= FORMAT_VERSION:
                return cls(**fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise FevetError(
                f"{SETTINGS} cannot be read ({error}). Mend it, or restore an earlier copy."
            ) from None
        raise FevetError(f"The project has format version {version}. Install a newer fevet.")
