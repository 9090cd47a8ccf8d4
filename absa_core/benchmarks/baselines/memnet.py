"""MemNet (Tang et al., 2016): hops of attention over word vectors, weighted by distance."""

import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import attend, beside, mean
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hops": (3, 7), "dropout": (0.3,)}


class MemNet(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        self.hops = choice["hops"]
        self.focus = nn.Linear(2 * size, 1)
        self.carry = nn.Linear(size, size)
        self.classes = nn.Linear(size, neural.CLASSES)

    def forward(self, batch: neural.Batch) -> Tensor:
        words, mask = batch.sentence()
        distance = batch.offsets(words.shape[1]).abs()
        memory = words * (1 - distance)[..., None]
        context = mask & (distance > 0)
        # A target that is the whole sentence is its own context.
        context = torch.where(context.any(1, keepdim=True), context, mask)
        state = mean(*batch.target())
        for _ in range(self.hops):
            focus = self.focus(beside(memory, state))[..., 0].tanh()
            state = attend(focus, memory, context) + self.carry(state)
        scores: Tensor = self.classes(state)
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(MemNet, task, choice)
