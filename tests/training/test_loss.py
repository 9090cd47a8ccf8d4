"""The students' loss and pooling, against plain loops."""

import math

import numpy as np
import pytest
import torch

from absa_core.common.outputs import Pooled
from absa_core.teaching.supervision import supervision
from absa_core.teaching.table import UNLISTED, label_table, opinion_row
from absa_core.training.loss import opinion_loss

ASPECTS = ["food", "speed"]
FIRST, SECOND, THIRD = "Cold fries arrived", "We came", "Slow"
LABELS = label_table(
    [
        opinion_row(FIRST, "food", "negative", (5, 10), (0, 4)),
        opinion_row(SECOND, UNLISTED, None, (0, 0), (0, 0), confidence=0),
        opinion_row(THIRD, "speed", "negative", confidence=0.5),
    ]
)
LOGITS = np.random.default_rng(0).normal(size=(6, 10)).astype(np.float32)
SENTENCES = [LOGITS[:3], LOGITS[3:5], LOGITS[5:]]


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def binary(logit, wanted):
    return -wanted * math.log(sigmoid(logit)) - (1 - wanted) * math.log(1 - sigmoid(logit))


def negative(logits):
    return math.log(sum(map(math.exp, logits))) - logits[1]


def pooled(words, aspect):
    link, topic = ((6, 8), (7, 9), (1, 2))[aspect]
    presence = sum(w[topic] for w in words) / len(words) + max(w[link] for w in words) / 2
    weights = [sigmoid(w[link]) * sigmoid(w[1]) for w in words]
    return presence, sum(k * w[3:6] for k, w in zip(weights, words, strict=True)) / sum(weights)


def test_pooling():
    found = Pooled.of(LOGITS, supervision(LABELS, ASPECTS).corpus.sentences)
    for row, words in enumerate(SENTENCES):
        for aspect in range(3):
            presence, sentiment = pooled(words, aspect)
            assert found.presence[row, aspect] == pytest.approx(presence, abs=1e-4)
            assert found.sentiments[row, aspect] == pytest.approx(sentiment, abs=1e-4)


def test_the_loss_counts_what_the_labels_say_and_nothing_else():
    total = 0
    for words, wanted in zip(SENTENCES, ([1, 0, 1], [0, 0, 0], [0, 0.5, 0.5]), strict=True):
        for aspect, sure in enumerate(wanted):
            presence, sentiment = pooled(words, aspect)
            total += binary(presence, sure) + sure * negative(sentiment)
    # The last sentence has no view on spans. Columns: target, opinion, and the two links.
    tags = [(0, 1, 1, 0), (1, 0, 1, 0), *[(0, 0, 0, 0)] * 3]
    by_word = sum(
        binary(word[column], tag)
        for word, row in zip(LOGITS, tags, strict=False)
        for column, tag in zip((0, 1, 6, 7), row, strict=True)
    )
    by_word += negative(LOGITS[0, 3:6]) + negative(LOGITS[1, 3:6])
    loss = opinion_loss(torch.from_numpy(LOGITS), supervision(LABELS, ASPECTS))
    assert float(loss) == pytest.approx((total + by_word / 4) / 3, abs=1e-4)
