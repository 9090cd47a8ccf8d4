"""TD-LSTM (Tang et al., 2016): two LSTMs read from the sentence's ends into the target."""

import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import recur
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hidden": (300,)}


class TdLstm(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        hidden = choice["hidden"]
        self.forwards = nn.LSTM(size, hidden)
        self.backwards = nn.LSTM(size, hidden)
        self.classes = nn.Linear(2 * hidden, neural.CLASSES)

    def forward(self, batch: neural.Batch) -> Tensor:
        _, left = recur(self.forwards, *batch.read(lambda it: it.left + it.target))
        _, right = recur(self.backwards, *batch.read(lambda it: (it.target + it.right)[::-1]))
        scores: Tensor = self.classes(torch.cat([left, right], 1))
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(TdLstm, task, choice)
