"""The co-attention network on its own: trained on labelled targets, with no seed words."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from absa_core.arrays import Floats
from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.networks.fitting import seeded
from absa_core.readers.labelled import read_labelled
from absa_core.readers.vectors import read_vectors
from absa_core.records import SENTIMENTS
from absa_core.targets.coattention import CoAttention
from absa_core.targets.fitting import fit, hold_out, new_network
from absa_core.targets.labelled import LabelledTargets, mentions_at
from absa_core.text.vocabulary import RESERVED, Vocabulary


class TargetModel:
    """Gives the sentiment towards a known target. Get one from `train_targets`."""

    def __init__(self, vocabulary: Vocabulary, vectors: Tensor, network: CoAttention) -> None:
        self._vocabulary, self._vectors, self._network = vocabulary, vectors, network

    def predict(
        self, texts: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[str]:
        """`positive`, `negative` or `neutral` for each `texts[i][starts[i]:ends[i]]`."""
        mentions = mentions_at(texts, starts, ends, self._vocabulary, self._network.context_words)
        return [SENTIMENTS[n] for n in self._network.predict(self._vectors, mentions).argmax(1)]


def train_targets(
    labelled: str | Path,
    *,
    vectors: str | Path | None = None,
    recipe: str = DEFAULT_RECIPE,
    seed: int = 0,
    unlabelled: Any = None,
    threads: int | None = None,
    device: str = "auto",
    settings: Mapping[str, object] | None = None,
) -> TargetModel:
    chosen = Settings.of(recipe, settings)
    threads, device = resolve_runtime(threads, device)
    own = LabelledTargets.of(read_labelled(labelled, part="teach"), Path(labelled).name)
    vocabulary, array = _given_vectors(Path(vectors))
    table = torch.from_numpy(array).to(device)
    with seeded(seed, threads) as random:
        examples = own.examples(vocabulary, chosen.attention.context_words)
        train, dev = (examples.take(rows) for rows in hold_out(own.spans.sentences, random))
        network = new_network(table.shape[1], chosen.attention).to(device)
        fit(network, table, train, dev, chosen.attention, chosen.fine_tuning, random)
    return TargetModel(vocabulary, table.cpu(), network.cpu())


def _given_vectors(path: Path) -> tuple[Vocabulary, Floats]:
    words, vectors = read_vectors(path)
    return Vocabulary([*RESERVED, *words]), np.pad(vectors, ((len(RESERVED), 0), (0, 0)))
