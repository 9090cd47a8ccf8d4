"""The co-attention network with low-rank bilinear pooling (Zhang, Zhu, Xiong and Yang).

The three parts of a sentence are lists of row numbers in one table of word features, so every
matrix product is paid once for a distinct row rather than once for each padded place.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Floats, Ints
from absa_core.common.tensors import in_batches, to_device_of
from absa_core.networks.convolution import Convolution, distinct_vectors
from absa_core.networks.saving import Network
from absa_core.records import SENTIMENTS
from absa_core.text.spans import Mentions

_MASKED = -1e4
# One large matrix product is about this many times faster, per entry, than many tiny ones.
_DENSE_ADVANTAGE = 12


class _Part(NamedTuple):
    """A context or target of each mention. `rows[places]` are its features; row 0 is zero."""

    rows: Tensor
    places: Tensor
    bias: Tensor


class CoAttention(Network):
    """With `convolution_maps`, words are first read in their order, and far ones fade out.

    Without, this is the published network, for which each context is a bag of words.
    """

    def __init__(
        self,
        dimensions: int,
        rank: int,
        context_words: int,
        target_words: int,
        convolution_maps: int,
    ) -> None:
        super().__init__(
            dimensions=dimensions,
            rank=rank,
            context_words=context_words,
            target_words=target_words,
            convolution_maps=convolution_maps,
        )
        self.context_words, self.target_words = context_words, target_words
        width = convolution_maps or dimensions
        self.convolution = Convolution(dimensions, [3], width) if convolution_maps else None
        if convolution_maps:
            # For each side: how much a word draws attention, and how much it hides those behind.
            self.gates = nn.Parameter(torch.zeros(2, width + 1, 2))
        # W_b of equation 1 for left-target, right-target and left-right.
        self.affinities = nn.ParameterList(
            torch.randn(width, width) * 0.1 / width**0.5 for _ in range(3)
        )
        # U and V for the left context, the target and the right context.
        self.projections = nn.ParameterList(torch.randn(width, rank) / width**0.5 for _ in range(6))
        self.offset = nn.Parameter(torch.zeros(3 * rank))
        self.output = nn.Linear(3 * rank, len(SENTIMENTS))

    def fold(self, vectors: Tensor, mentions: Mentions) -> tuple[Tensor, Mentions]:
        """Return the arguments of `forward`."""
        fold = self.convolution.fold if self.convolution else distinct_vectors
        table, words = fold(vectors, mentions.words)
        return table, mentions.with_words(words)

    def forward(self, table: Tensor, mentions: Mentions, dropout: float = 0) -> Tensor:
        """Logits in the order of SENTIMENTS."""
        tokens = mentions.words.values
        if self.convolution:
            table = self.convolution(table, mentions.words).relu_()
            tokens = np.arange(len(tokens))
        left, target, right = self._parts(_drop(table, dropout), tokens, mentions)
        # Equations 1-3, three times. W_b is applied to the shorter side.
        left_1, target_1 = _co_attend(left, target, self.affinities[0])
        right_1, target_2 = _co_attend(right, target, self.affinities[1])
        left_2, right_2 = _co_attend(left, right, self.affinities[2])
        pairs = (left_1, left_2), (target_1, target_2), (right_1, right_2)
        pooled = [
            (first @ self.projections[2 * part]) * (second @ self.projections[2 * part + 1])
            for part, (first, second) in enumerate(pairs)
        ]
        logits: Tensor = self.output(_drop(torch.cat(pooled, 1) + self.offset, dropout))
        return logits

    @torch.inference_mode()
    def predict(self, vectors: Tensor, mentions: Mentions) -> Floats:
        table, mentions = self.fold(vectors, mentions)
        return in_batches(lambda batch: self(table, mentions.take(batch)).softmax(1), len(mentions))

    def _parts(self, table: Tensor, tokens: Ints, mentions: Mentions) -> list[_Part]:
        """Left context, target and right context; contexts run outwards from the target."""
        firsts, starts, ends = mentions.words.bounds[:-1], mentions.starts, mentions.ends
        layout = (
            (firsts + starts - 1, -1, starts.clip(max=self.context_words), 0),
            (firsts + ends - 1, -1, (ends - starts).clip(max=self.target_words), None),
            (firsts + ends, 1, (mentions.words.lengths - ends).clip(max=self.context_words), 1),
        )
        parts = []
        for nearest, direction, lengths, side in layout:
            steps = np.arange(lengths.max(initial=1))
            real = steps < lengths[:, None]
            distinct, local = np.unique(
                tokens[(nearest[:, None] + direction * steps)[real]], return_inverse=True
            )
            places = np.zeros(real.shape, np.int64)
            places[real] = local + 1
            rows = nn.functional.pad(
                table.index_select(0, to_device_of(table, distinct)), (0, 0, 1, 0)
            )
            index, bias = (
                to_device_of(table, places),
                to_device_of(table, np.where(real, 0.0, _MASKED)),
            )
            if self.convolution and side is not None:
                draws, hides = _gather(
                    rows @ self.gates[side, 1:] + self.gates[side, 0], index
                ).unbind(2)
                hides = nn.functional.softplus(hides - 2)
                bias = bias + draws - (hides.cumsum(1) - hides)
            parts.append(_Part(rows, index, bias))
        return parts


def _co_attend(first: _Part, second: _Part, weight: Tensor) -> tuple[Tensor, Tensor]:
    """Each part's words, weighted by their best affinity with any word of the other part."""
    projected = second.rows @ weight.T
    pairs = first.places[:, :, None] * len(projected) + second.places[:, None, :]
    if len(first.rows) * len(projected) < _DENSE_ADVANTAGE * pairs.numel():
        affinity = (first.rows @ projected.T).take(pairs)
    else:
        affinity = _gather(first.rows, first.places) @ _gather(projected, second.places).mT
    # tanh keeps the order, so it can wait until after the maximum.
    by_first = affinity.masked_fill(second.places[:, None, :] == 0, _MASKED).max(2).values
    by_second = affinity.masked_fill(first.places[:, :, None] == 0, _MASKED).max(1).values
    return _attend(first, by_first.tanh()), _attend(second, by_second.tanh())


def _attend(part: _Part, scores: Tensor) -> Tensor:
    """An empty part gives the zero vector."""
    real = part.places > 0
    offsets = real.sum(1).cumsum(0) - real.sum(1)
    weights = (scores + part.bias).softmax(1)[real]
    return nn.functional.embedding_bag(
        part.places[real], part.rows, offsets, mode="sum", per_sample_weights=weights
    )


def _gather(rows: Tensor, places: Tensor) -> Tensor:
    return rows.index_select(0, places.ravel()).view(*places.shape, rows.shape[1])


def _drop(values: Tensor, share: float) -> Tensor:
    """Dropout. Drawing uniform numbers is several times faster on a CPU than torch's own."""
    return values * torch.rand_like(values).ge_(share).div_(1 - share) if share else values


def focal_loss(logits: Tensor, labels: Tensor, focus: float) -> Tensor:
    """Equation 4 without its L2 term. Labels may be soft."""
    logs = logits.log_softmax(1)
    return -(labels * (1 - logs.exp()).clamp_min(1e-6) ** focus * logs).sum(1).mean()
