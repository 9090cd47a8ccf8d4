"""The sentence classifier of JASen's section 4.2."""

from collections.abc import Sequence

import torch
from scipy.special import expit, softmax
from torch import Tensor, nn

from absa_core.arrays import Ragged
from absa_core.networks.convolution import Convolution
from absa_core.networks.fitting import in_batches, on
from absa_core.teachers.labels import SoftLabels


class SentenceCNN(nn.Module):
    """Gives a logit for each class, and a last one for whether any class applies at all."""

    def __init__(self, dimensions: int, classes: int, widths: Sequence[int], maps: int) -> None:
        super().__init__()
        self.convolution = Convolution(dimensions, widths, maps)
        self.output = nn.Linear(self.convolution.features, classes + 1)

    def forward(self, vectors: Tensor, rows: Ragged, dropout: float = 0) -> Tensor:
        features = self.convolution(vectors, rows)
        pooled = _MaxOverRows.apply(features, on(features, rows.owners), len(rows))
        logits: Tensor = self.output(nn.functional.dropout(pooled, dropout, dropout > 0))
        return logits

    def predict(self, vectors: Tensor, rows: Ragged) -> SoftLabels:
        logits = in_batches(lambda batch: self(vectors, rows.take(batch)), len(rows))
        return SoftLabels(softmax(logits[:, :-1], axis=1), expit(logits[:, -1]))


class _MaxOverRows(torch.autograd.Function):
    """ReLU and max pooling in one. Torch's own backward pass for this is several times slower."""

    @staticmethod
    def forward(ctx: torch.autograd.function.FunctionCtx, features: Tensor, owners: Tensor, rows: int) -> Tensor:
        pooled = features.new_zeros(rows, features.shape[1])
        pooled.scatter_reduce_(0, owners[:, None].expand_as(features), features, "amax")
        ctx.save_for_backward(features, owners, pooled)
        return pooled

    @staticmethod
    def backward(ctx, slope: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[no-untyped-def]
        features, owners, pooled = ctx.saved_tensors
        winners = pooled.index_select(0, owners).eq_(features)
        return winners.mul_(slope.index_select(0, owners)), None, None
