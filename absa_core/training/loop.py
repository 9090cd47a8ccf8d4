"""The training loop, and the state of torch around it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from absa_core.common.arrays import Ints, Ragged
from absa_core.common.progress import Progress, no_progress
from absa_core.common.tensors import torch_threads
from absa_core.config import Schedule
from absa_core.text.vocabulary import UNKNOWN
from absa_core.training.muon import Muon

_OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adam": partial(torch.optim.Adam, fused=True),
    "rmsprop": torch.optim.RMSprop,
    "sgd": torch.optim.SGD,
}


@contextmanager
def seeded(seed: int, threads: int) -> Iterator[np.random.Generator]:
    """Seed torch and set its threads, and leave the caller's own state as it was."""
    cards = [torch.cuda.current_device()] if torch.cuda.is_initialized() else []
    with torch_threads(threads), torch.random.fork_rng(devices=cards):
        torch.manual_seed(seed)
        yield np.random.default_rng(seed)


def epochs(
    network: nn.Module,
    loss_of: Callable[[Ints], Tensor],
    count: int,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress = no_progress,
    *,
    l2: float = 0,
    clip: float = 0,
) -> Iterator[float]:
    """Train on `count` examples, and yield the mean loss after each epoch, in evaluation mode.

    An epoch is one pass, but at most `max_epoch_examples` drawn afresh, and no fewer batches than
    `min_epoch_steps`. The rate warms up briefly and then falls to zero. `l2` weighs the sum of
    squared parameters in the loss; the optimiser adds its gradient. `clip` caps the gradient.
    """
    size = min(schedule.batch_size, count)
    steps = max(-(-min(count, schedule.max_epoch_examples) // size), schedule.min_epoch_steps)
    total = steps * schedule.epochs
    trained = {name: it for name, it in network.named_parameters() if it.requires_grad}
    optimiser = _optimiser(trained, schedule, l2)
    for epoch in range(schedule.epochs):
        network.train()
        passes = -(-steps * size // count)
        order = np.concatenate([random.permutation(count) for _ in range(passes)])
        losses = []
        for step, batch in enumerate(order[: steps * size].reshape(steps, size), epoch * steps):
            share = (step + 1) / (total + 1)
            optimiser.param_groups[0]["lr"] = schedule.rate * min(20 * share, 1 - share)
            network.zero_grad()
            loss = loss_of(batch)
            loss.backward()
            if clip:
                nn.utils.clip_grad_norm_(trained.values(), clip)
            optimiser.step()
            losses.append(loss.detach())
            progress(share)
        network.eval()
        yield float(torch.stack(losses).mean())


def _optimiser(
    trained: Mapping[str, nn.Parameter], schedule: Schedule, l2: float
) -> torch.optim.Optimizer | Muon:
    if schedule.optimiser == "muon":
        return Muon(trained, schedule, l2)
    return _OPTIMISERS[schedule.optimiser](trained.values(), lr=schedule.rate, weight_decay=2 * l2)


def drop_words(rows: Ragged, share: float, random: np.random.Generator) -> Ragged:
    """Word dropout, which also teaches a network what to do with a word it does not know."""
    lost = random.random(len(rows.values)) < share
    return Ragged(np.where(lost, UNKNOWN, rows.values), rows.bounds)
