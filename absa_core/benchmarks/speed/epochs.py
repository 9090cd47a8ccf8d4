"""Training the co-attention network beside two recurrent ones, on the restaurant targets."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from absa_core.benchmarks.plan import RESTAURANT
from absa_core.benchmarks.speed.timing import Comparison, Setup, Timing, isolated

if TYPE_CHECKING:
    from absa_core.benchmarks.baselines.target_task import TargetTask

BATCH = 200
MOST_EPOCHS = 50
PATIENCE = 3


def epoch(setup: Setup) -> list[Comparison]:
    """One epoch, after one to warm up, beside TD-LSTM's."""
    return [(_timing(setup, "co-attention", False), _timing(setup, "TD-LSTM", False))]


def convergence(setup: Setup) -> list[Comparison]:
    """Training until dev stops gaining, beside TD-LSTM's and RAM's."""
    ours = _timing(setup, "co-attention", True)
    return [(ours, _timing(setup, peer, True)) for peer in ("TD-LSTM", "RAM")]


def _timing(setup: Setup, name: str, converge: bool) -> Timing:
    (seconds, epochs), peak = isolated(_train, setup, name, converge)
    return Timing(name, seconds, peak, {"epochs": epochs, "seconds_an_epoch": seconds / epochs})


def _train(setup: Setup, name: str, converge: bool) -> tuple[float, int]:
    from absa_core.benchmarks.examples import target_task
    from absa_core.common.tensors import torch_threads

    train, test = (setup.data.targets(RESTAURANT, part) for part in ("train", "test"))
    task = target_task(train, None, test, setup.data.vectors(), setup.seed)
    with torch_threads(setup.threads):
        return _ours(task, converge) if name == "co-attention" else _peer(task, name, converge)


def _ours(task: "TargetTask", converge: bool) -> tuple[float, int]:
    import numpy as np
    import torch

    from absa_core.config import Settings
    from absa_core.records import SENTIMENTS
    from absa_core.teaching.target_examples import TargetExamples
    from absa_core.text.spans import mentions_at
    from absa_core.text.vocabulary import RESERVED, Vocabulary
    from absa_core.training.coattention import fit, new_network

    settings = Settings.of("paper", {"attention.patience": PATIENCE})
    schedule = replace(settings.fine_tuning, batch_size=BATCH, min_epoch_steps=1)
    vocabulary = Vocabulary([*RESERVED, *task.vectors])
    table = torch.tensor(np.pad(list(task.vectors.values()), ((len(RESERVED), 0), (0, 0))))
    train, dev = (
        TargetExamples(
            mentions_at(texts, starts, ends, vocabulary, settings.attention.context_words),
            np.equal.outer(sentiments, SENTIMENTS).astype(np.float32),
        )
        for targets, sentiments in (task.train, task.dev)
        for texts, starts, ends in [zip(*targets, strict=True)]
    )

    def timed(watched: TargetExamples | None, most: int) -> tuple[float, int]:
        torch.manual_seed(task.seed)
        network, random = (
            new_network(table.shape[1], settings.attention),
            np.random.default_rng(task.seed),
        )
        started = time.perf_counter()
        curves = fit(
            network,
            table,
            train,
            watched,
            settings.attention,
            replace(schedule, epochs=most),
            random,
        )
        return time.perf_counter() - started, len(curves["loss"])

    timed(None, 1)
    return timed(dev, MOST_EPOCHS) if converge else timed(None, 1)


def _peer(task: "TargetTask", name: str, converge: bool) -> tuple[float, int]:
    from absa_core.benchmarks.baselines import ram, td_lstm
    from absa_core.benchmarks.baselines.interface import every_choice
    from absa_core.benchmarks.baselines.neural import Learner
    from absa_core.config import Settings

    network, grid = (ram.Ram, ram.GRID) if name == "RAM" else (td_lstm.TdLstm, td_lstm.GRID)
    # Reading whole sentences would slow the peer with words that our network never sees.
    reach = Settings.of("paper").attention.context_words
    choice = {**every_choice(grid)[0], "batch": BATCH, "context_words": reach}
    choice["mixed_precision"] = False
    Learner(network, task, choice).epoch()
    learner, epochs = Learner(network, task, choice), 1
    started = time.perf_counter()
    if converge:
        epochs = learner.converge(task, MOST_EPOCHS, PATIENCE)
    else:
        learner.epoch()
    return time.perf_counter() - started, epochs
