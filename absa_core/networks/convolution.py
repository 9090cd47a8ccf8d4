"""A convolution over frozen word vectors, worked out per word and with no padding.

A filter's answer to a window is a sum of one term for each word in it. So `fold` projects each
distinct word once, and a window only adds up rows of that table.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Ragged
from absa_core.common.tensors import to_device_of
from absa_core.text.vocabulary import PADDING


def distinct_vectors(vectors: Tensor, rows: Ragged) -> tuple[Tensor, Ragged]:
    """The vectors of the words in use, padding first, and the rows numbered to match."""
    used = np.zeros(len(vectors), bool)
    used[rows.values] = used[PADDING] = True
    return vectors.index_select(0, to_device_of(vectors, np.flatnonzero(used))), rows.through(
        used.cumsum() - 1
    )


class Convolution(nn.Module):
    def __init__(self, dimensions: int, widths: Sequence[int], maps: int) -> None:
        super().__init__()
        self.widths, self.maps, self.features = tuple(widths), maps, maps * len(widths)
        scales = torch.tensor([(3 * dimensions * width) ** -0.5 for width in widths])
        scales = scales.repeat_interleave(torch.tensor(self.widths) * maps)
        self.weight = nn.Parameter(torch.randn(dimensions, sum(widths) * maps) * scales)
        self.bias = nn.Parameter(torch.zeros(self.features))

    def fold(self, vectors: Tensor, rows: Ragged) -> tuple[Tensor, Ragged]:
        """Return the arguments of `forward`. The more rows are folded at once, the cheaper."""
        words, rows = distinct_vectors(vectors, rows)
        return words @ self.weight, rows

    def forward(self, table: Tensor, rows: Ragged) -> Tensor:
        """Return a row for each token, before any activation. A window is centred on its token."""
        steps = [
            step for width in self.widths for step in range(-((width - 1) // 2), width // 2 + 1)
        ]
        terms = rows.windows(np.array(steps), PADDING) * len(steps) + np.arange(len(steps))
        firsts = np.arange(len(terms))[:, None] * len(steps) + np.cumsum([0, *self.widths[:-1]])
        sums = nn.functional.embedding_bag(
            to_device_of(table, terms.ravel()),
            table.view(-1, self.maps),
            to_device_of(table, firsts.ravel()),
            mode="sum",
        )
        return sums.view(-1, self.features).add_(self.bias)
