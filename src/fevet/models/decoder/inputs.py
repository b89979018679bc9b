"""The network's inputs: what the counts say about each hypothesis's next sound.

No input names a sound or a language, so one network serves every family.
"""

from typing import Any, NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP
from fevet.models.decoder.count_table import condition
from fevet.models.decoder.forward import ForwardPass
from fevet.models.decoder.neighbours import nearest_neighbours
from fevet.models.decoder.witnesses import ALPHABET

#: How many next sounds are measured. One more class stands for all the others.
OPTIONS = 8
#: How many of a witness's likeliest places are read.
PLACES_READ = 2


class Inputs(NamedTuple):
    """The network's input for H hypotheses, K options, W witnesses and M neighbours.

    They are arrays, or tensors in training. The last axis is the inputs.
    """

    by_both: Any  # [H, W, K, .]
    by_witness: Any  # [H, W, .]
    by_option: Any  # [H, K, .]
    by_hypothesis: Any  # [H, .]
    by_neighbour: Any  # [H, M, .]
    #: [H, M]: the option that each neighbour has, K for another sound and K + 1 for no neighbour.
    neighbour_option: Any
    present: Any  # [H, W]
    #: [H, K]: a first estimate of each log-probability, which the network corrects.
    estimate: Any


class NextSounds(NamedTuple):
    options: np.ndarray  # [H, K] sounds; GAP where there are too few.
    #: [H, ALPHABET + 1]: how the letters that are no options share the class of all others.
    others: np.ndarray
    inputs: Inputs


def _log(probability: np.ndarray) -> np.ndarray:
    """A logarithm that is scaled to lie between about -2 and 1."""
    values = probability + np.float32(1e-4)
    np.log(values, out=values)
    values *= 1 / 3
    values += 1
    return values


def _ngrams(forward: ForwardPass) -> dict[str, np.ndarray]:
    """The next sound's probability by each n-gram of the target's own words: [H, ALPHABET]."""
    witnesses, query = forward.witnesses, forward.hypotheses.query
    contexts = forward.hypotheses.history.contexts()
    seen = witnesses.ngrams(np.stack([*contexts.values()]), witnesses.groups[query])
    letters = witnesses.letter[np.tile(query, len(contexts))[seen.asked], seen.outcome]
    table = seen.table(letters, len(contexts) * len(query), ALPHABET)
    counted = dict(zip(contexts, table.split(len(contexts)), strict=True))
    estimate = {"unigram": witnesses.unigram[query]}
    for name in ("class", "bigram", "trigram", "tetragram", "beginning"):
        estimate[name] = counted[name].smoothed([*estimate.values()][-1])
    return estimate | {
        name: counted[name].smoothed(estimate["class"]) for name in ("vowel", "position")
    }


def _after_last_sound(forward: ForwardPass, row: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """[H, W, ALPHABET]: P(sound | the witness's sound, and the target's last)."""
    witnesses, hypotheses = forward.witnesses, forward.hypotheses
    asked = condition(witnesses.plain[row], hypotheses.history.last[:, None])
    seen = witnesses.after(asked, witnesses.groups[hypotheses.query, None])
    columns = witnesses.columns(hypotheses.query[seen.asked // row.shape[1]], seen.outcome)
    table = seen.table(columns, row.size, 2 * ALPHABET + 1)
    table = table._replace(times=table.times[:, :ALPHABET] + table.times[:, ALPHABET:-1])
    return table.smoothed(fallback.reshape(-1, ALPHABET)).reshape(fallback.shape)


def _likeliest_places(forward: ForwardPass) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each witness's likeliest places, and their chances: [H, W, PLACES_READ]."""
    chance = forward.speaking.reshape(len(forward.row), -1).copy()
    lane, rows, chances = np.arange(chance.shape[1]), [], []
    for _ in range(PLACES_READ):
        best = chance.argmax(0)
        rows.append(forward.row.reshape(chance.shape)[best, lane])
        chances.append(chance[best, lane])
        chance[best, lane] = 0
    shape = (*forward.row.shape[1:], PLACES_READ)
    return np.stack(rows, 1).reshape(shape), np.stack(chances, 1).reshape(shape)


def inputs_for(forward: ForwardPass) -> NextSounds:
    """Choose each hypothesis's options for its next sound, and gather the evidence on them."""
    witnesses, hypotheses = forward.witnesses, forward.hypotheses
    query, lexicon, written = hypotheses.query, witnesses.counts.lexicon, hypotheses.history.length
    counts = witnesses.counts
    present, hypothesis = witnesses.present[query], np.arange(len(query))[:, None]
    rows, chances = _likeliest_places(forward)
    shares = (chances / (chances.sum(2, keepdims=True) + np.float32(1e-12)))[:, :, None]
    fit = hypotheses.fit / (written[:, None] + 1).astype(np.float32)
    weight = np.exp(3 * witnesses.regularity[query] + fit) * present
    weight /= weight.sum(1, keepdims=True)

    by_place = (shares @ witnesses.blend[rows])[:, :, 0]
    after = _after_last_sound(forward, rows[..., 0], by_place)
    ngrams, blend = _ngrams(forward), (weight[:, None] @ (by_place + after))[:, 0] / 2
    first_estimate = blend + 0.05 * ngrams["trigram"]
    first_estimate[:, 0] *= written > 0
    letters = np.argsort(-first_estimate, axis=1)[:, :OPTIONS]
    options = np.where(
        first_estimate[hypothesis, letters] > 0, witnesses.alphabet[query[:, None], letters], GAP
    )
    others = np.concatenate([first_estimate + 1e-4, np.full((len(query), 1), 5e-4, np.float32)], 1)
    others[hypothesis, letters] = 0

    cells = rows[..., None] * ALPHABET + letters[:, None, None]
    both = shares @ witnesses.inputs.take(cells, 0).reshape(*rows.shape, -1)
    both = both.reshape(*present.shape, OPTIONS, -1)
    logarithms = _log(both[..., : witnesses.probabilities])
    after = np.take_along_axis(after, letters[:, None], 2)[..., None]
    by_both = [logarithms, both[..., witnesses.probabilities :], both[..., :1], _log(after)]

    progress = [
        chances[..., 0],
        chances.sum(2),
        forward.skipped.sum(0),
        hypotheses.inserting.sum(0),
        fit,
        hypotheses.last_fit / 3,
        weight * present.sum(1, keepdims=True, dtype=np.float32) - 1,
    ]
    about_place = (shares @ witnesses.about_place[rows])[:, :, 0]
    by_witness = [witnesses.about_witness[query], about_place, np.stack(progress, -1)]

    estimates = _log(np.stack([blend, *ngrams.values()], -1)[hypothesis, letters])
    witness_traits = weight[:, None] @ lexicon.traits[witnesses.sound[rows[..., 0]]]
    unused = witnesses.usage[query[:, None], letters] == 0
    flags = np.stack([options == EDGE, unused, options == hypotheses.history.last[:, None]], -1)
    by_option = [
        estimates,
        flags,
        lexicon.traits[options],
        lexicon.traits[options] - witness_traits,
    ]

    about_hypothesis = [
        np.log1p(witnesses.size[query]) / 3 - 1.5,
        np.log(present.sum(1)) - 1,
        written == 0,
        *lexicon.traits[hypotheses.history.last].T[:5],
        *3 * witnesses.novelty[query].T,
        np.minimum(written, 12) / 4,
        np.full(len(query), counts.backwards),
    ]
    by_neighbour, sounds = nearest_neighbours(
        forward, rows[..., 0], weight * (0.5 + chances[..., 0] / 2)
    )
    option_of = np.full((len(query), ALPHABET + 1), OPTIONS, np.int8)
    option_of[hypothesis, letters] = np.arange(OPTIONS)
    neighbour_option = option_of[hypothesis, witnesses.letter[query[:, None], sounds]]
    return NextSounds(
        options,
        others / others.sum(1, keepdims=True),
        Inputs(
            np.concatenate(by_both, -1, dtype=np.float32),
            np.concatenate(by_witness, -1, dtype=np.float32),
            np.concatenate(by_option, -1, dtype=np.float32),
            np.stack(about_hypothesis, -1, dtype=np.float32),
            by_neighbour,
            np.where(sounds == GAP, np.int8(OPTIONS + 1), neighbour_option),
            present,
            np.where(options == GAP, np.float32(-50), 3 * estimates[..., 0]),
        ),
    )
