"""The network that finds targets: for each word, whether it is part of one, and of which aspect."""

import torch
from torch import Tensor, nn

from absa_core.common.arrays import Ragged
from absa_core.common.soft_labels import SoftLabels
from absa_core.common.tensors import in_batches
from absa_core.networks.convolution import Convolution
from absa_core.networks.saving import Network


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
