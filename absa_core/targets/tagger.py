"""The network that finds targets: for each word, whether it is part of one, and of which aspect."""

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.arrays import Flags, Ints, Ragged
from absa_core.config import Schedule
from absa_core.networks.convolution import Convolution
from absa_core.networks.fitting import epochs, forget_words, in_batches, on
from absa_core.networks.saving import Network
from absa_core.stages.contract import Progress, no_progress
from absa_core.targets.mentions import Spans
from absa_core.teachers.labels import SoftLabels


class Tagger(Network):
    def __init__(self, dimensions: int, classes: int, width: int, maps: int) -> None:
        super().__init__(dimensions=dimensions, classes=classes, width=width, maps=maps)
        self.convolution = Convolution(dimensions, [width], maps)
        self.output = nn.Linear(maps, classes + 1)

    def forward(self, table: Tensor, rows: Ragged) -> Tensor:
        """Takes what `convolution.fold` returns, and gives a row of logits for each token."""
        logits: Tensor = self.output(self.convolution(table, rows).relu_())
        return logits

    @torch.inference_mode()
    def predict(self, vectors: Tensor, rows: Ragged) -> SoftLabels:
        table, rows = self.convolution.fold(vectors, rows)
        return SoftLabels.of(in_batches(lambda batch: self(table, rows.take(batch)), len(rows)))


def runs(rows: Ragged, inside: Flags) -> Spans:
    """The unbroken runs of flagged tokens, within rows."""
    goes_on = Ragged(inside.astype(np.int8), rows.bounds).windows(np.array([-1, 1]), 0) > 0
    starts, lasts = (np.flatnonzero(inside & ~side) for side in goes_on.T)
    return Spans(rows.owners[starts], starts, lasts + 1)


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
    classes, presence = on(vectors, labels.classes), on(vectors, labels.presence)

    def loss_of(batch: Ints) -> Tensor:
        tokens = on(vectors, rows.positions(batch))
        noisy = forget_words(rows.take(batch), word_dropout, random)
        logits = tagger(*tagger.convolution.fold(vectors, noisy))
        which = nn.functional.cross_entropy(logits[:, :-1], classes[tokens], reduction="none")
        whether = nn.functional.binary_cross_entropy_with_logits(logits[:, -1], presence[tokens])
        return whether + (which * presence[tokens]).mean()

    return list(epochs(tagger, loss_of, len(rows), schedule, random, progress))
