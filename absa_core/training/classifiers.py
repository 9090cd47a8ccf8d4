"""Distil soft labels into a CNN (equation 12), then let it refine itself."""

import numpy as np
from torch import Tensor, nn

from absa_core.common.arrays import Floats, Ints, Ragged
from absa_core.common.progress import Progress, no_progress
from absa_core.common.soft_labels import SoftLabels
from absa_core.common.tensors import to_device_of
from absa_core.config import ClassifierSettings, Schedule
from absa_core.networks.cnn import SentenceCNN
from absa_core.training.loop import drop_words, epochs


def distillation_loss(logits: Tensor, classes: Tensor, presence: Tensor) -> Tensor:
    """Equation 12 for the sentences that a class applies to, plus the loss on whether one does.

    The others count a little too, since `classify` must name a class for any text.
    """
    entropy = nn.functional.cross_entropy(logits[:, :-1], classes, reduction="none")
    applies = nn.functional.binary_cross_entropy_with_logits(logits[:, -1], presence)
    return (entropy * (0.2 + 0.8 * presence)).mean() + 0.5 * applies


def sharpen(probabilities: Floats, balance: float = 1) -> Floats:
    """The self-training target: squared, and divided by each class's frequency to a power."""
    weights = probabilities**2 / np.maximum(probabilities.sum(0), 1e-9) ** balance
    target: Floats = weights / weights.sum(1, keepdims=True)
    return target


def distil(
    cnn: SentenceCNN,
    vectors: Tensor,
    rows: Ragged,
    labels: SoftLabels,
    settings: ClassifierSettings,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress = no_progress,
) -> list[float]:
    """Train the CNN in place. Returns each epoch's loss."""
    classes, presence = (
        to_device_of(vectors, labels.classes),
        to_device_of(vectors, labels.presence),
    )

    def loss_of(batch: Ints) -> Tensor:
        noisy = drop_words(rows.take(batch), settings.word_dropout, random)
        chosen = to_device_of(vectors, batch)
        logits = cnn(*cnn.convolution.fold(vectors, noisy), settings.dropout)
        return distillation_loss(logits, classes[chosen], presence[chosen])

    return list(epochs(cnn, loss_of, len(rows), schedule, random, progress))


def self_train(
    cnn: SentenceCNN,
    vectors: Tensor,
    rows: Ragged,
    settings: ClassifierSettings,
    schedule: Schedule,
    random: np.random.Generator,
) -> tuple[list[float], list[float]]:
    """Train on sharpened predictions until labels stop changing, or the rounds run out.

    Returns each round's loss and its share of sentences that changed label.
    """
    losses, changes = [], []
    current = cnn.predict(vectors, rows)
    presence = current.presence
    for _ in range(settings.self_train_rounds):
        target = SoftLabels(sharpen(current.classes, settings.self_train_balance), presence)
        losses.append(distil(cnn, vectors, rows, target, settings, schedule, random)[-1])
        before, current = current, cnn.predict(vectors, rows)
        changes.append(float((before.classes.argmax(1) != current.classes.argmax(1)).mean()))
        if changes[-1] <= settings.self_train_tolerance:
            break
    return losses, changes
