"""RAM (Chen et al., 2017): a GRU gathers hops of attention over a bidirectional LSTM's states."""

import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines import neural
from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import attend, backwards, recur
from absa_core.benchmarks.baselines.target_task import Predict, TargetTask

GRID = {**neural.GRID, "hidden": (150,), "hops": (3,)}


class Ram(nn.Module):
    def __init__(self, size: int, choice: Choice) -> None:
        super().__init__()
        hidden, hops = choice["hidden"], choice["hops"]
        width = 2 * hidden + 1
        self.lstms = nn.ModuleList(nn.LSTM(size, hidden, num_layers=2) for _ in range(2))
        # The paper's score is linear in the memory, the episode and the target. The last two are
        # the same at every place and cancel in the softmax.
        self.hops = nn.ModuleList(nn.Linear(width, 1) for _ in range(hops))
        self.gather = nn.GRUCell(width, hidden)
        self.classes = nn.Linear(hidden, neural.CLASSES)

    def forward(self, batch: neural.Batch) -> Tensor:
        words, mask = batch.sentence()
        offsets = batch.offsets(words.shape[1])[..., None]
        ahead = recur(self.lstms[0], words, mask)[0]
        behind = backwards(recur(self.lstms[1], backwards(words, mask), mask)[0], mask)
        memory = torch.cat([torch.cat([ahead, behind], 2) * (1 - offsets.abs()), offsets], 2)
        episode = torch.zeros(len(words), self.gather.hidden_size)
        for hop in self.hops:
            episode = self.gather(attend(hop(memory)[..., 0], memory, mask), episode)
        scores: Tensor = self.classes(episode)
        return scores


def fit(task: TargetTask, choice: Choice) -> Predict:
    return neural.train(Ram, task, choice)
