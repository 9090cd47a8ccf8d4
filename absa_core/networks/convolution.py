"""A convolution over frozen word vectors, worked out per word and with no padding.

A filter's answer to a window is a sum of one term for each word in it. So each distinct word is
projected once, and a window only adds up rows of that table. While training the table covers the
batch's words; `fold` builds it once for the whole vocabulary.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.arrays import Ragged
from absa_core.text.vocabulary import PADDING


class Convolution(nn.Module):
    def __init__(self, dimensions: int, widths: Sequence[int], maps: int) -> None:
        super().__init__()
        self.widths, self.maps, self.features = tuple(widths), maps, maps * len(widths)
        scales = torch.tensor([(3 * dimensions * width) ** -0.5 for width in widths])
        scales = scales.repeat_interleave(torch.tensor(self.widths) * maps)
        self.weight = nn.Parameter(torch.randn(dimensions, sum(widths) * maps) * scales)
        self.bias = nn.Parameter(torch.zeros(self.features))
        self._folded: Tensor | None = None

    def fold(self, vectors: Tensor) -> None:
        self._folded = (vectors @ self.weight).detach()

    def train(self, mode: bool = True) -> "Convolution":
        if mode:
            self._folded = None
        return super().train(mode)

    def forward(self, vectors: Tensor, rows: Ragged) -> Tensor:
        """Return a row for each token, before any activation. A window is centred on its token."""
        table = self._folded
        if table is None:
            distinct, local = np.unique(np.append(rows.values, PADDING), return_inverse=True)
            table = vectors[torch.from_numpy(distinct).to(vectors.device)] @ self.weight
            rows = Ragged(local[:-1], rows.bounds)
        windows = [range(-((width - 1) // 2), width // 2 + 1) for width in self.widths]
        steps = [step for window in windows for step in window]
        near = {step: rows.shifted(step, PADDING) for step in set(steps)}
        terms = np.stack([near[step] * len(steps) + slot for slot, step in enumerate(steps)], 1)
        firsts = np.arange(len(terms))[:, None] * len(steps) + np.cumsum([0, *self.widths[:-1]])
        sums = nn.functional.embedding_bag(
            torch.from_numpy(terms.ravel().astype(np.int64)).to(table.device),
            table.view(-1, self.maps),
            torch.from_numpy(firsts.ravel()).to(table.device),
            mode="sum",
        )
        return sums.view(-1, self.features).add_(self.bias)
