"""Train the co-attention network, on weak labels or on people's."""

import copy

import numpy as np
from torch import Tensor

from absa_core.common.arrays import Ints
from absa_core.common.progress import Progress, no_progress
from absa_core.common.tensors import to_device_of
from absa_core.config import AttentionSettings, Schedule
from absa_core.networks.coattention import CoAttention, focal_loss
from absa_core.teaching.target_examples import TargetExamples
from absa_core.training.loop import drop_words, epochs

DEV_SHARE = 0.1


def new_network(dimensions: int, settings: AttentionSettings) -> CoAttention:
    return CoAttention(
        dimensions,
        settings.rank,
        settings.context_words,
        settings.target_words,
        settings.convolution_maps,
    )


def hold_out(texts: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Split examples into train and dev by their text, so that no text is in both."""
    distinct = random.permutation(np.unique(texts))
    held = np.isin(texts, distinct[: int(len(distinct) * DEV_SHARE)])
    return np.flatnonzero(~held), np.flatnonzero(held)


def fit(
    network: CoAttention,
    vectors: Tensor,
    train: TargetExamples,
    dev: TargetExamples | None,
    settings: AttentionSettings,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress = no_progress,
) -> dict[str, list[float]]:
    """Train in place. With a dev set, stop early and keep its best epoch. Returns the curves."""
    labels = to_device_of(vectors, train.labels)

    def loss_of(batch: Ints) -> Tensor:
        mentions = train.mentions.take(batch)
        mentions = mentions.with_words(drop_words(mentions.words, settings.word_dropout, random))
        logits = network(*network.fold(vectors, mentions), settings.dropout)
        return focal_loss(logits, labels[to_device_of(vectors, batch)], settings.focus)

    curves: dict[str, list[float]] = {"loss": [], "dev_accuracy": [], "dev_score": []}
    best_score, best_epoch, best_state = -np.inf, 0, None
    for epoch, loss in enumerate(
        epochs(network, loss_of, len(train), schedule, random, progress, l2=settings.l2)
    ):
        curves["loss"].append(loss)
        if not dev:
            continue
        predicted = network.predict(vectors, dev.mentions)
        curves["dev_accuracy"].append(float((predicted.argmax(1) == dev.labels.argmax(1)).mean()))
        # Expected accuracy breaks ties and steadies the choice on a small dev set.
        score = curves["dev_accuracy"][-1] + float((predicted * dev.labels).sum(1).mean())
        curves["dev_score"].append(score)
        if score >= best_score:
            best_score, best_epoch, best_state = score, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break
    if best_state:
        network.load_state_dict(best_state)
    return curves
