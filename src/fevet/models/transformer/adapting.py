"""Carrying a trained network over to other sounds and languages."""

import torch
from torch import Tensor

from fevet.models.transformer.network import BY_LANGUAGE, BY_SOUND, Network, new_network, one_hot
from fevet.models.transformer.vocabulary import HIDDEN, SPECIAL, Vocabulary
from fevet.phonology.features import distances


def adapted(
    base: Network, known: Vocabulary, vocabulary: Vocabulary, languages: list[int | None]
) -> Network:
    """A copy of `base` for other sounds and languages.

    `languages` gives each language's row in the base, or None for a new one, which starts from
    the mean of the base's.
    """
    network = new_network(base.architecture, vocabulary, seed=0)
    weights = {name: tensor.cpu() for name, tensor in base.state_dict().items()}
    sounds = [known.sound_index.get(sound) for sound in vocabulary.sounds]
    for name, fresh in network.state_dict().items():
        if name in BY_SOUND:
            old = weights[name]
            weights[name] = torch.stack(
                [fresh[i] if row is None else old[row] for i, row in enumerate(sounds)]
            )
    old = weights[BY_LANGUAGE]
    mean = old[1:].mean(0) if len(old) > 1 else old[HIDDEN]
    weights[BY_LANGUAGE] = torch.stack([mean if row is None else old[row] for row in languages])
    if base.architecture.inputs == "mixed":
        new = [i for i, row in enumerate(sounds) if row is None]
        _liken_new_sounds(weights, base, known, vocabulary, new)
    network.load_state_dict(weights)
    return network


def _liken_new_sounds(
    weights: dict[str, Tensor],
    base: Network,
    known: Vocabulary,
    vocabulary: Vocabulary,
    new: list[int],
) -> None:
    """Start each new sound as a blend of the known ones with the nearest features.

    From its features alone, an unusual sound would outscore all the familiar ones.
    """
    real = slice(len(SPECIAL), None)
    distance = distances(vocabulary.vectors[new], known.vectors[real])
    blend = torch.from_numpy(-distance).softmax(1)
    for name in BY_SOUND:
        weights[name][new] = blend @ base.state_dict()[name][real].cpu()
    new_features, known_features = (
        one_hot(torch.from_numpy(v)) for v in (vocabulary.values[new], known.values[real])
    )
    weights["sound_out.weight"][new] += (blend @ known_features - new_features) @ weights[
        "feature_out.weight"
    ].T
