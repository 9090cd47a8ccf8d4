"""Pieces that the neural baselines share. A mask flags the real places of padded rows."""

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Ragged


def padded(rows: Ragged) -> tuple[Tensor, Tensor]:
    """Return the rows as a matrix, and its mask. An empty row holds one place of padding."""
    places = np.arange(rows.lengths.max(initial=1))
    matrix = np.zeros((len(rows), len(places)), np.int64)
    matrix[places < rows.lengths[:, None]] = rows.values
    return torch.from_numpy(matrix), torch.from_numpy(places < rows.lengths.clip(1)[:, None])


def mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def attend(scores: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    return (scores.masked_fill(~mask, -torch.inf).softmax(1)[:, None] @ values)[:, 0]


def beside(values: Tensor, vector: Tensor) -> Tensor:
    """Append each row's vector to every place of the row."""
    return torch.cat([values, vector[:, None].expand(-1, values.shape[1], -1)], 2)


def recur(lstm: nn.Module, values: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Return every state of a one-way LSTM, and each row's last.

    Padding follows the words, so it changes no real state. On a CPU this is about three times as
    fast as packed sequences.
    """
    states = lstm(values.transpose(0, 1))[0].transpose(0, 1)
    return states, states[torch.arange(len(states)), mask.sum(1) - 1]


def backwards(values: Tensor, mask: Tensor) -> Tensor:
    """Reverse the real places of each row."""
    places = torch.arange(mask.shape[1])
    order = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
    return values.gather(1, order[..., None].expand_as(values))
