"""IAN (Ma et al., 2017): the sentence and the target each guide the attention over the other."""

import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import attend, mean, recur
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hidden": (300,)}


class Ian(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        hidden = choice["hidden"]
        self.lstms = nn.ModuleList(nn.LSTM(size, hidden) for _ in range(2))
        self.queries = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(2))
        self.classes = nn.Linear(2 * hidden, neural.CLASSES)

    def forward(self, batch: neural.Batch) -> Tensor:
        sides = [
            (recur(lstm, words, mask)[0], mask)
            for lstm, (words, mask) in zip(
                self.lstms, (batch.sentence(), batch.target()), strict=True
            )
        ]
        summaries = [
            attend((states * query(mean(*other))[:, None]).sum(2).tanh(), states, mask)
            for query, (states, mask), other in zip(self.queries, sides, sides[::-1], strict=True)
        ]
        scores: Tensor = self.classes(torch.cat(summaries, 1))
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(Ian, task, choice)
