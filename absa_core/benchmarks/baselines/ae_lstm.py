"""AE-LSTM (Wang et al., 2016): an LSTM that reads the target's vector beside every word."""

from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import beside, mean, recur
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hidden": (300,)}


class AeLstm(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        hidden = choice["hidden"]
        self.lstm = nn.LSTM(2 * size, hidden)
        self.classes = nn.Linear(hidden, neural.CLASSES)

    def forward(self, batch: neural.Batch) -> Tensor:
        words, mask = batch.sentence()
        _, last = recur(self.lstm, beside(words, mean(*batch.target())), mask)
        scores: Tensor = self.classes(last)
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(AeLstm, task, choice)
