"""Muon, with which the CNN learns in two epochs what Adam teaches it in four.

`torch.optim.Muon` multiplies in bfloat16, which takes 4 to 20 times as long on a processor that
lacks it.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from absa_core.config import Schedule

_MOMENTUM, _ROUNDS = 0.9, 5
_QUINTIC = 3.4445, -4.775, 2.0315
"""Applied to singular values again and again, it takes all but the least near to 1."""
_ADAM_STEP = 0.2
"""The usual root mean square of Adam's steps, at a rate of 1."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """With the same singular vectors, and all singular values about 1 (Newton-Schulz)."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    first, third, fifth = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-12)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix


class Muon:
    """Moves the inner matrices by their orthogonalised Nesterov momentum, and the rest by Adam.

    A parameter with `output` in its name is not inner.
    """

    def __init__(self, given: Mapping[str, nn.Parameter], schedule: Schedule, l2: float) -> None:
        inner = [name for name, it in given.items() if it.ndim == 2 and "output" not in name]
        self._momenta = {given[name]: torch.zeros_like(given[name]) for name in inner}
        rest = [it for name, it in given.items() if name not in inner]
        self._adam = torch.optim.Adam(rest, schedule.rate, weight_decay=2 * l2, fused=True)
        self._schedule, self._l2, self.param_groups = schedule, l2, self._adam.param_groups

    @torch.no_grad()
    def step(self) -> None:
        self._adam.step()
        rate = self.param_groups[0]["lr"]
        for matrix, momentum in self._momenta.items():
            if matrix.grad is None:
                continue
            slope = matrix.grad.add(matrix, alpha=2 * self._l2)
            momentum.lerp_(slope, 1 - _MOMENTUM)
            size = self._schedule.matrix_step * _ADAM_STEP * max(matrix.shape) ** 0.5
            matrix.mul_(1 - rate * self._schedule.matrix_decay)
            matrix.sub_(orthogonalised(slope.lerp(momentum, _MOMENTUM)), alpha=rate * size)
