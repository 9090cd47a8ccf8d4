"""ATAE-LSTM (Wang et al., 2016): AE-LSTM with attention over its states."""

import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import attend, beside, mean, recur
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hidden": (300,)}


class AtaeLstm(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        hidden = choice["hidden"]
        self.lstm = nn.LSTM(2 * size, hidden)
        # The paper scores [tanh(W h); tanh(W v)], whose second half is the same at every place and
        # cancels in the softmax.
        self.focus = nn.Sequential(nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1))
        self.classes = nn.Sequential(
            nn.Linear(2 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, neural.CLASSES)
        )

    def forward(self, batch: neural.Batch) -> Tensor:
        words, mask = batch.sentence()
        states, last = recur(self.lstm, beside(words, mean(*batch.target())), mask)
        summary = attend(self.focus(states)[..., 0], states, mask)
        scores: Tensor = self.classes(torch.cat([summary, last], 1))
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(AtaeLstm, task, choice)
