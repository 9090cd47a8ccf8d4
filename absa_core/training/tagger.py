"""Train the tagger that finds targets."""

import numpy as np
from torch import Tensor, nn

from absa_core.common.arrays import Ints, Ragged
from absa_core.common.progress import Progress, no_progress
from absa_core.common.soft_labels import SoftLabels
from absa_core.common.tensors import to_device_of
from absa_core.config import Schedule
from absa_core.networks.tagger import Tagger
from absa_core.training.loop import drop_words, epochs


def fit_tagger(
    tagger: Tagger,
    vectors: Tensor,
    rows: Ragged,
    labels: SoftLabels,
    word_dropout: float,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress = no_progress,
) -> list[float]:
    """Train in place on one label a token. Returns each epoch's loss."""
    classes, presence = (
        to_device_of(vectors, labels.classes),
        to_device_of(vectors, labels.presence),
    )

    def loss_of(batch: Ints) -> Tensor:
        tokens = to_device_of(vectors, rows.positions(batch))
        noisy = drop_words(rows.take(batch), word_dropout, random)
        logits = tagger(*tagger.convolution.fold(vectors, noisy))
        which = nn.functional.cross_entropy(logits[:, :-1], classes[tokens], reduction="none")
        whether = nn.functional.binary_cross_entropy_with_logits(logits[:, -1], presence[tokens])
        return whether + (which * presence[tokens]).mean()

    return list(epochs(tagger, loss_of, len(rows), schedule, random, progress))
