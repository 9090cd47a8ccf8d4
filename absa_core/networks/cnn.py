"""The sentence classifier of JASen's section 4.2."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from absa_core.common.arrays import Ragged
from absa_core.common.soft_labels import SoftLabels
from absa_core.common.tensors import in_batches, to_device_of
from absa_core.networks.convolution import Convolution
from absa_core.networks.saving import Network


class SentenceCNN(Network):
    """Gives a logit for each class, and a last one for whether any class applies at all."""

    def __init__(self, dimensions: int, classes: int, widths: Sequence[int], maps: int) -> None:
        super().__init__(dimensions=dimensions, classes=classes, widths=list(widths), maps=maps)
        self.convolution = Convolution(dimensions, widths, maps)
        self.output = nn.Linear(self.convolution.features, classes + 1)

    def forward(self, table: Tensor, rows: Ragged, dropout: float = 0) -> Tensor:
        """Takes what `convolution.fold` returns."""
        features = self.convolution(table, rows)
        owners = to_device_of(features, rows.owners)
        pooled = _MaxOverRows.apply(features, owners, len(rows))  # type: ignore[no-untyped-call]
        logits: Tensor = self.output(nn.functional.dropout(pooled, dropout, dropout > 0))
        return logits

    @torch.inference_mode()
    def predict(self, vectors: Tensor, rows: Ragged) -> SoftLabels:
        table, rows = self.convolution.fold(vectors, rows)
        return SoftLabels.of(in_batches(lambda batch: self(table, rows.take(batch)), len(rows)))


class _MaxOverRows(torch.autograd.Function):
    """ReLU and max pooling in one. Torch's own backward pass for this is several times slower."""

    @staticmethod
    def forward(
        ctx: torch.autograd.function.FunctionCtx, features: Tensor, owners: Tensor, rows: int
    ) -> Tensor:
        pooled = features.new_zeros(rows, features.shape[1])
        pooled.scatter_reduce_(0, owners[:, None].expand_as(features), features, "amax")
        ctx.save_for_backward(features, owners, pooled)
        return pooled

    @staticmethod
    def backward(ctx, slope: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[no-untyped-def]
        features, owners, pooled = ctx.saved_tensors
        winners = pooled.index_select(0, owners).eq_(features)
        return winners.mul_(slope.index_select(0, owners)), None, None
