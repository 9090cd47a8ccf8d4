"""Pieces that the neural baselines share. A mask flags the real places of padded rows."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from absa_core.arrays import Ragged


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
    """Run over the real places alone. Return every state, and each row's last."""
    packed = pack_padded_sequence(values, mask.sum(1), batch_first=True, enforce_sorted=False)
    states, (last, _) = lstm(packed)
    return pad_packed_sequence(states, batch_first=True)[0], last[-1]
