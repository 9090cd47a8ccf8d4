"""The kernel's pass as batched torch operations, for a GPU. It descends the same objective."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Floats, Ints, Ragged
from absa_core.common.tensors import to_device_of
from absa_core.topics.kernel import DOCUMENT, LOCAL, TOPIC, Objective, Text, Weights
from absa_core.topics.seeds import ASPECT

_MIN_STEPS, _MAX_BATCH = 300, 16_384
# A batch sums the steps of a frequent word, all taken from one stale point. More would overshoot.
_MAX_STEPS_PER_ROW = 24


@dataclass(frozen=True, slots=True)
class BatchedPass:
    device: str

    def __call__(
        self,
        weights: Weights,
        text: Text,
        goal: Objective,
        order: Ints,
        first_rate: float,
        last_rate: float,
        seed: int,
    ) -> Floats:
        random = np.random.default_rng(seed)
        centres, contexts, documents, topics = (
            torch.tensor(w, device=self.device) for w in weights
        )
        rows = Ragged(text.tokens, text.bounds).take(order)
        rows = rows.where(random.random(len(rows.values)) < text.keep[rows.values])
        steps = np.delete(np.arange(-goal.window, goal.window + 1), goal.window)
        words, near = (
            to_device_of(centres, rows.values),
            to_device_of(centres, rows.windows(steps, -1)),
        )
        owners, noise = (
            to_device_of(centres, text.documents[order][rows.owners]),
            to_device_of(centres, text.noise),
        )
        distances = to_device_of(centres, np.abs(steps))
        generator = torch.Generator(self.device).manual_seed(seed)

        def draw(limit: int, *shape: int) -> Tensor:
            return torch.randint(limit, shape, generator=generator, device=self.device)

        size = int(np.clip(len(words) // _MIN_STEPS, 1, _MAX_BATCH))
        totals = torch.zeros(2, 3, dtype=torch.float64, device=self.device)
        batches = torch.randperm(len(words), generator=generator, device=self.device).split(size)
        for batch, rate in zip(
            batches, np.linspace(first_rate, last_rate, len(batches)), strict=True
        ):
            count, centre = len(batch), centres[words[batch]]
            paired = ((near[batch] >= 0) & (distances <= 1 + draw(goal.window, count, 1))).float()
            others = torch.cat(
                [near[batch].clamp(min=0), noise[draw(len(noise), count, goal.negatives)]], 1
            )
            signs = torch.cat([paired, -paired.sum(1, keepdim=True).expand(-1, goal.negatives)], 1)
            change, loss = _contrast(centre, contexts, others, signs, rate)
            totals[0, LOCAL] += loss

            others = torch.cat(
                [owners[batch, None], draw(len(documents), count, goal.negatives)], 1
            )
            signs = torch.ones_like(others, dtype=torch.float32)
            signs[:, 1:] = -1
            pull, loss = _contrast(centre, documents, others, signs, rate * goal.document_weight)
            totals[0, DOCUMENT] += loss
            totals[1, :TOPIC] += count
            _add(centres, words[batch], change + pull, centre.new_ones(count))

            if len(goal.seeds):
                pull_rate = rate * goal.topic_weight * count / goal.topic_interval
                totals[0, TOPIC] += _topic_step(centres, topics, goal, pull_rate)
                totals[1, TOPIC] += 1
        for array, trained in zip(weights, (centres, contexts, documents, topics), strict=True):
            array[:] = trained.cpu().numpy()
        return totals.cpu().numpy()


def _contrast(
    centre: Tensor, table: Tensor, rows: Tensor, signs: Tensor, rate: float
) -> tuple[Tensor, Tensor]:
    """Step the table's rows, weighted by `signs`. Returns the centres' step and the loss."""
    others = table[rows]
    margins = (others @ centre[:, :, None])[:, :, 0] * signs.sign()
    steps = rate * signs * torch.sigmoid(-margins)
    _add(
        table,
        rows.ravel(),
        (steps[:, :, None] * centre[:, None]).flatten(0, 1),
        (signs != 0).ravel().float(),
    )
    return (steps[:, None] @ others)[:, 0], (signs.abs() * nn.functional.softplus(-margins)).sum()


def _add(table: Tensor, rows: Tensor, steps: Tensor, counted: Tensor) -> None:
    uses = table.new_zeros(len(table)).index_add_(0, rows, counted)[rows]
    table.index_add_(0, rows, steps * (_MAX_STEPS_PER_ROW / uses).clamp(max=1)[:, None])


def _topic_step(centres: Tensor, topics: Tensor, goal: Objective, rate: float) -> Tensor:
    """One step on equations 3-8, averaged over the seeds. Returns the loss."""
    terms, axes, labels = to_device_of(centres, goal.seeds).T
    words, moving = centres[terms].requires_grad_(), topics.clone().requires_grad_()
    pure_aspects, pure_sentiments, joint = (words @ moving.T).split(
        [goal.aspects, goal.sentiments, goal.aspects * goal.sentiments], 1
    )
    joint = joint.log_softmax(1).view(-1, goal.sentiments, goal.aspects)
    loss = words.new_zeros(())
    for mine, pure, own, other in (
        (axes == ASPECT, pure_aspects, joint.logsumexp(1), joint.logsumexp(2)),
        (axes != ASPECT, pure_sentiments, joint.logsumexp(2), joint.logsumexp(1)),
    ):
        loss = loss + nn.functional.cross_entropy(pure[mine], labels[mine], reduction="sum")
        if goal.joint:
            loss = loss + nn.functional.nll_loss(own[mine], labels[mine], reduction="sum")
            loss = loss - (other[mine] + np.log(other.shape[1])).mean(1).sum()
    loss = loss / len(terms)
    by_word, by_topic = torch.autograd.grad(loss, [words, moving])
    centres.index_add_(0, terms, -rate * by_word)
    topics -= rate * by_topic
    return loss.detach()
