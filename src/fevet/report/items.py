"""What a report shows about one word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from fevet.comparison.evidence import Evidence
from fevet.corpus.predictions import Alternative, Prediction
from fevet.corpus.sets import Corpus, Form
from fevet.models.correspondence_model import CorrespondenceModel


@dataclass(frozen=True)
class Item:
    set_id: str
    language: str
    gloss: str
    predicted: Sequence[str]
    #: The prediction's probability or, in an audit, the form's suspicion.
    value: float | None
    attested: Sequence[str] = ()
    #: How sure each predicted sound is.
    shares: Sequence[float] = ()
    alternatives: Sequence[Alternative] = ()
    notes: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()
    #: In an audit: the position of the offending sound. The evidence is then the attested word's.
    offending: int | None = None
    #: In an audit: the form's ID, the file and the line that hold it, and what may be wrong.
    form_id: str = ""
    where: str = ""
    cause: str = ""
    #: How many witnesses its set has, if the evidence may show fewer.
    witnesses: int = 0
    #: The form that `attested` shows, of which only a part may be compared.
    form: Form | None = None
    #: By language: the whole words of the witnesses, where the evidence shows only a part.
    whole_words: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        p: Prediction,
        corpus: Corpus,
        evidence: Sequence[Evidence],
        attested: Form | None = None,
    ) -> "Item":
        shares = [
            dict(options)[s] for s, options in zip(p.segments, p.sound_alternatives, strict=True)
        ]
        return cls(
            p.cognateset_id,
            p.language,
            corpus.gloss(p.concept),
            p.segments,
            p.probability,
            corpus.with_brackets(attested) if attested else (),
            shares,
            p.alternatives,
            (p.analysis, *p.warnings) if any(x.known_from for x in p.parts) else p.warnings,
            evidence,
            witnesses=len(p.query.witnesses),
            form=attested,
            whole_words=whole_words(p.query.forms.values(), corpus),
        )


def whole_words(forms: Iterable[Form], corpus: Corpus) -> dict[str, str]:
    """By language: the words of which only a part is compared."""
    return {form.language: corpus.cited(form) for form in forms if form.compared}


def explained(
    predictions: Sequence[Prediction],
    counted: CorrespondenceModel,
    corpus: Corpus,
    attested: Sequence[Form | None] = (),
) -> list[Item]:
    """The predictions with their evidence, and with the right words if those are known."""
    evidence = counted.explain(predictions)
    cases = zip(predictions, evidence, attested or [None] * len(predictions), strict=True)
    return [Item.of(p, corpus, columns, right) for p, columns, right in cases]
