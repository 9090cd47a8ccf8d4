"""Train the co-attention network, on weak labels or on people's."""

import copy
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from absa_core.arrays import Floats, Ints
from absa_core.config import AttentionSettings, Schedule
from absa_core.networks.fitting import epochs, forget_words, on
from absa_core.stages.contract import Progress, no_progress
from absa_core.targets.coattention import CoAttention, focal_loss
from absa_core.targets.mentions import Mentions

DEV_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Examples:
    """Mentions, each with a distribution over SENTIMENTS."""

    mentions: Mentions
    labels: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.mentions.take(rows), self.labels[rows])

    @classmethod
    def join(cls, *parts: "Examples") -> "Examples":
        mentions = Mentions.join(*(part.mentions for part in parts))
        return cls(mentions, np.concatenate([part.labels for part in parts]))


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
    train: Examples,
    dev: Examples | None,
    settings: AttentionSettings,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress = no_progress,
) -> dict[str, list[float]]:
    """Train in place. With a dev set, stop early and keep its best epoch. Returns the curves."""
    labels = on(vectors, train.labels)

    def loss_of(batch: Ints) -> Tensor:
        mentions = train.mentions.take(batch)
        mentions = mentions.with_words(forget_words(mentions.words, settings.word_dropout, random))
        logits = network(*network.fold(vectors, mentions), settings.dropout)
        return focal_loss(logits, labels[on(vectors, batch)], settings.focus)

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
