"""How every neural baseline of the co-attention table is fed and trained."""

import copy
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.layers import padded
from absa_core.benchmarks.baselines.target_task import Parts, Predict, Target, TargetTask, parts_of
from absa_core.common.arrays import Ragged
from absa_core.networks.precision import mixed_precision
from absa_core.records import SENTIMENTS
from absa_core.text.vocabulary import UNKNOWN, Vocabulary

GRID = {
    "rate": (1e-3,),
    "dropout": (0.3, 0.5),
    "batch": (32,),
    "epochs": (12,),
    "context_words": (100,),
    "mixed_precision": (True,),
}
CLASSES = len(SENTIMENTS)

Build = Callable[[int, Choice], nn.Module]
"""Makes a network, given the size of a word vector."""


class Batch:
    """Targets in their sentences, from which a network takes the words that it reads."""

    def __init__(self, parts: Sequence[Parts], numbers: dict[str, int], embed: nn.Module) -> None:
        self._parts, self._numbers, self._embed = parts, numbers, embed

    def read(self, choose: Callable[[Parts], list[str]]) -> tuple[Tensor, Tensor]:
        """Return the padded vectors of the chosen words, and their mask."""
        rows = [[self._numbers.get(word, UNKNOWN) for word in choose(it)] for it in self._parts]
        terms, mask = padded(Ragged.of(rows))
        return self._embed(terms), mask

    def sentence(self) -> tuple[Tensor, Tensor]:
        return self.read(lambda it: it.left + it.target + it.right)

    def target(self) -> tuple[Tensor, Tensor]:
        return self.read(lambda it: it.target)

    def offsets(self, width: int) -> Tensor:
        """How far each place of `sentence` is past the target, as a share of the sentence."""
        left, target, right = torch.tensor([list(map(len, it)) for it in self._parts]).T[..., None]
        places = torch.arange(width) - left
        steps = places.clamp(max=0) + (places - target + 1).clamp(min=0)
        return torch.div(steps, (left + target + right).clamp(min=1))


class Learner:
    """A network that reads frozen vectors and is trained by Adam."""

    def __init__(self, build: Build, task: TargetTask, choice: Choice) -> None:
        torch.manual_seed(task.seed)
        self._batch, self._reach = choice["batch"], choice["context_words"]
        self._mixed = choice["mixed_precision"]
        self._parts = [self._near(it) for it in parts_of(task.train.targets)]
        self._labels = torch.tensor([SENTIMENTS.index(it) for it in task.train.sentiments])
        seen = (word for parts in self._parts for part in parts for word in part)
        self._vocabulary = Vocabulary.of([*task.vectors, *seen])
        known = torch.tensor(np.stack(list(task.vectors.values())))
        table = torch.empty(len(self._vocabulary), known.shape[1]).uniform_(-0.1, 0.1)
        table[torch.tensor(self._vocabulary.look_up(task.vectors))] = known
        self._embed = nn.Sequential(
            nn.Embedding.from_pretrained(table), nn.Dropout(choice["dropout"])
        )
        self.network = build(known.shape[1], choice)
        self._optimiser = torch.optim.Adam(
            self.network.parameters(), choice["rate"], weight_decay=1e-5, fused=True
        )

    def epoch(self) -> None:
        self._embed.train()
        # Batches hold sentences of about one length, so that there is little padding.
        lengths = torch.tensor([sum(map(len, it)) for it in self._parts])
        batches = (lengths + 4 * torch.rand(len(lengths))).argsort().split(self._batch)
        for rows in (batches[at] for at in torch.randperm(len(batches)).tolist()):
            self._optimiser.zero_grad()
            with mixed_precision("cpu", self._mixed):
                scores = self._scores([self._parts[row] for row in rows.tolist()]).float()
            nn.functional.cross_entropy(scores, self._labels[rows]).backward()
            self._optimiser.step()

    @torch.no_grad()
    def predict(self, targets: list[Target]) -> list[str]:
        self._embed.eval()
        parts = [self._near(it) for it in parts_of(targets)]
        order = torch.tensor([sum(map(len, it)) for it in parts]).argsort()
        batches = [self._scores([parts[row] for row in rows.tolist()]) for rows in order.split(64)]
        return [SENTIMENTS[it] for it in torch.cat(batches).argmax(1)[order.argsort()].tolist()]

    def converge(self, task: TargetTask, most: int, patience: int) -> int:
        """Train until dev stops gaining, keep the best epoch's weights, and count the epochs."""
        hits: list[int] = []
        for _ in range(most):
            self.epoch()
            right = sum(map(str.__eq__, self.predict(task.dev.targets), task.dev.sentiments))
            if right > max(hits, default=-1):
                best = copy.deepcopy(self.network.state_dict())
            hits.append(right)
            if len(hits) - 1 - np.argmax(hits) >= patience:
                break
        self.network.load_state_dict(best)
        return len(hits)

    def _near(self, parts: Parts) -> Parts:
        return Parts(parts.left[-self._reach :], parts.target, parts.right[: self._reach])

    def _scores(self, parts: Sequence[Parts]) -> Tensor:
        scores: Tensor = self.network(Batch(parts, self._vocabulary.numbers, self._embed))
        return scores


def train(build: Build, task: TargetTask, choice: Choice) -> Predict:
    learner = Learner(build, task, choice)
    # Some networks stall in their first epochs, so none is stopped early.
    learner.converge(task, choice["epochs"], patience=choice["epochs"])
    return learner.predict
