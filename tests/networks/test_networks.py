"""Each network and loss against a plain computation."""

import math

import numpy as np
import pytest
import torch
from torch.nn import functional

from absa_core.common.arrays import Ragged, unit
from absa_core.config import ClassifierSettings, Schedule
from absa_core.networks import coattention
from absa_core.networks.cnn import SentenceCNN
from absa_core.networks.coattention import CoAttention, focal_loss
from absa_core.teaching.topic_teacher import topic_directions
from absa_core.text.spans import Mentions
from absa_core.topics.embedding import Topics
from absa_core.training.classifiers import distillation_loss, self_train, sharpen
from absa_core.training.loop import epochs

ROWS = [[2, 3, 4, 5, 6, 7, 8, 9], [4], [5, 5, 2], [9, 8, 3, 2]]
TARGETS = [(4, 6), (0, 1), (0, 1), (3, 4)]


@pytest.fixture
def vectors():
    torch.manual_seed(0)
    return functional.pad(torch.randn(9, 6), (0, 0, 1, 0))


def assert_same_values_and_gradients(network, fast, slow):
    torch.testing.assert_close(fast, slow, atol=1e-5, rtol=1e-4)
    gradients = [
        torch.autograd.grad(it.square().sum(), network.parameters()) for it in (fast, slow)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_the_cnn_is_torchs_convolution_with_max_pooling(vectors):
    cnn = SentenceCNN(6, 3, [2, 3, 4], 5)
    filters = cnn.convolution.weight.split([10, 15, 20], 1)

    def slowly(row):
        maps = [
            functional.conv1d(
                functional.pad(vectors[row].T, ((width - 1) // 2, width // 2)),
                weight.reshape(6, width, 5).permute(2, 0, 1),
            )
            for width, weight in zip([2, 3, 4], filters, strict=True)
        ]
        return cnn.output((torch.cat(maps).T + cnn.convolution.bias).relu().amax(0))

    fast = cnn(*cnn.convolution.fold(vectors, Ragged.of(ROWS)))
    assert_same_values_and_gradients(cnn, fast, torch.stack([slowly(row) for row in ROWS]))


@pytest.mark.parametrize("dense_advantage", [0, 1000])
def test_co_attention_follows_the_papers_equations(vectors, dense_advantage, monkeypatch):
    monkeypatch.setattr(coattention, "_DENSE_ADVANTAGE", dense_advantage)
    network = CoAttention(6, rank=4, context_words=3, target_words=4, convolution_maps=0)

    def co_attend(first, second, weight):
        if not first or not second:
            return [sum(part) / len(part) if part else torch.zeros(6) for part in (first, second)]
        affinity = torch.stack(
            [torch.stack([(a @ weight @ b).tanh() for b in second]) for a in first]
        )
        return [
            sum(share * word for share, word in zip(best.softmax(0), part, strict=True))
            for best, part in ((affinity.amax(1), first), (affinity.amax(0), second))
        ]

    def slowly(row, start, end):
        words = list(vectors[row])
        left, target, right = words[:start][-3:], words[start:end], words[end:][:3]
        left_1, target_1 = co_attend(left, target, network.affinities[0])
        right_1, target_2 = co_attend(right, target, network.affinities[1])
        left_2, right_2 = co_attend(left, right, network.affinities[2])
        views = left_1, left_2, target_1, target_2, right_1, right_2
        low = [view @ weight for view, weight in zip(views, network.projections, strict=True)]
        pooled = torch.cat([low[0] * low[1], low[2] * low[3], low[4] * low[5]])
        return network.output(pooled + network.offset)

    fast = network(*network.fold(vectors, Mentions(Ragged.of(ROWS), *np.array(TARGETS).T)))
    slow = torch.stack([slowly(row, *span) for row, span in zip(ROWS, TARGETS, strict=True)])
    assert_same_values_and_gradients(network, fast, slow)


LOGITS = [[0.3, -1.2, 2.0], [1.5, 0.1, -0.4]]


def softmax(row):
    return [math.exp(it) / sum(map(math.exp, row)) for it in row]


@pytest.mark.parametrize("focus", [0, 2])
def test_the_focal_loss(focus):
    chances = softmax(LOGITS[0])[2], softmax(LOGITS[1])[1]
    expected = sum(-((1 - p) ** focus) * math.log(p) for p in chances) / 2
    loss = focal_loss(torch.tensor(LOGITS), torch.eye(3)[[2, 1]], focus)
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_the_l2_term_adds_its_gradient():
    layer = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.constant_(layer.weight, 3)
    schedule = Schedule(rate=0.2, optimiser="sgd", min_epoch_steps=1)
    random = np.random.default_rng(0)
    list(epochs(layer, lambda _: 0 * layer.weight.sum(), 1, schedule, random, l2=0.5))
    # The only step is halfway down the schedule, and the slope of 0.5 w² is w.
    assert layer.weight.item() == pytest.approx(3 - 0.1 * 3)


def test_the_distillation_loss():
    classes, presence = [[0.9, 0.1], [0.4, 0.6]], [1.0, 0.25]
    expected = 0
    for row, soft, present in zip(LOGITS, classes, presence, strict=True):
        entropy = -sum(p * math.log(q) for p, q in zip(soft, softmax(row[:2]), strict=True))
        yes, no = softmax([row[2], 0])
        expected += (0.2 + 0.8 * present) * entropy
        expected -= 0.5 * (present * math.log(yes) + (1 - present) * math.log(no))
    loss = distillation_loss(*map(torch.tensor, (LOGITS, classes, presence)))
    assert loss.item() == pytest.approx(expected / 2, rel=1e-5)


def test_the_self_training_target_squares_and_divides_by_frequency():
    weights = [0.8**2 / 1.4, 0.2**2 / 0.6]
    target = sharpen(np.array([[0.8, 0.2], [0.6, 0.4]]))
    np.testing.assert_allclose(target[0], np.array(weights) / sum(weights))


@pytest.mark.parametrize(("rate", "cap", "rounds"), [(0, 5, 1), (0.3, 2, 2), (0.3, 0, 0)])
def test_self_training_stops_when_labels_do_or_at_its_cap(vectors, rate, cap, rounds):
    random = np.random.default_rng(0)
    rows = Ragged.of(random.integers(2, 10, (500, 4)).tolist())
    settings = ClassifierSettings(self_train_rounds=cap, self_train_balance=1)
    schedule = Schedule(rate=rate, min_epoch_steps=5)
    _, changes = self_train(SentenceCNN(6, 3, [2], 5), vectors, rows, settings, schedule, random)
    assert len(changes) == rounds


@pytest.mark.parametrize("joint", [True, False])
def test_soft_labels_follow_equations_10_and_11(joint):
    random = np.random.default_rng(0)
    topics, text = Topics.unstack(random.normal(size=(11, 5))), unit(random.normal(size=5))

    def cosine(topic):
        return topic @ text / np.linalg.norm(topic)

    aspects, sentiments = topic_directions(topics, joint)
    marginal = sum(cosine(topics.joint[s, 1]) for s in range(2)) / 2
    assert aspects[1] @ text == pytest.approx(cosine(topics.aspects[1]) + joint * marginal)
    marginal = sum(cosine(topics.joint[0, a]) for a in range(3)) / 3
    assert sentiments[0] @ text == pytest.approx(cosine(topics.sentiments[0]) + joint * marginal)
