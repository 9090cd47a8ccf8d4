"""The compiled steps against torch's autograd on the paper's equations."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from absa_core.common.arrays import unit
from absa_core.config import TopicSettings
from absa_core.text.sentences import split
from absa_core.topics import batched, kernel
from absa_core.topics.seeds import ASPECT, SENTIMENT, place_seeds
from absa_core.topics.train import count_terms, train_embedding
from tests import synthetic
from tests.models import texts

WIDTH, ASPECTS, RATE = 16, 3, 1e-3


def normal(seed, *shape):
    return (0.4 * np.random.default_rng(seed).normal(size=shape)).astype(np.float32)


def leaf(array):
    return torch.tensor(array, dtype=torch.float64, requires_grad=True)


def objective(seeds=(), **changes):
    rows = np.array(seeds, np.int32).reshape(-1, 3)
    return kernel.Objective(1, 2, 0.7, 1.0, 10**6, ASPECTS, 2, True, rows)._replace(**changes)


def topic_loss(word, topics, axis, label, joint):
    scores = topics @ word
    pure = scores[:ASPECTS] if axis == ASPECT else scores[ASPECTS : ASPECTS + 2]
    loss = -pure.softmax(0)[label].log()
    if joint:
        both = scores[ASPECTS + 2 :].softmax(0).view(2, ASPECTS)
        own, other = (both.sum(0), both.sum(1)) if axis == ASPECT else (both.sum(1), both.sum(0))
        uniform = 1 / len(other)
        loss = loss - own[label].log() + (uniform * (uniform / other).log()).sum()
    return loss


@pytest.mark.parametrize("joint", [True, False])
@pytest.mark.parametrize(("axis", "label"), [(ASPECT, 2), (SENTIMENT, 1)])
@pytest.mark.parametrize("path", ["compiled", "batched"])
def test_a_topic_step_follows_equations_3_to_8(path, axis, label, joint):
    words, topics = normal(0, 1, WIDTH), normal(1, 3 * ASPECTS + 2, WIDTH)
    leaves = leaf(words), leaf(topics)
    expected = topic_loss(leaves[0][0], leaves[1], axis, label, joint)
    expected.backward()

    goal = objective([0, axis, label], joint=joint)
    if path == "compiled":
        loss = kernel.topic_step(words[0], topics, axis, label, goal, 0.5)
    else:
        loss = batched._topic_step(torch.from_numpy(words), torch.from_numpy(topics), goal, 0.5)

    assert float(loss) == pytest.approx(expected.item(), rel=1e-5)
    for after, before in zip((words, topics), leaves, strict=True):
        np.testing.assert_allclose(after, (before - 0.5 * before.grad).detach(), atol=1e-5)


def test_a_pass_follows_equations_1_and_2():
    """With a window of one, one word to draw as noise and one document, nothing is random."""
    sizes = 4, 4, 1, 3 * ASPECTS + 2
    weights = kernel.Weights(*(normal(n, rows, WIDTH) for n, rows in enumerate(sizes)))
    centres, contexts, documents = leaves = [leaf(it) for it in weights[:3]]
    pairs = [(0, 1), (1, 0), (1, 2), (2, 1)]
    local = -sum(
        logsigmoid(centres[word] @ contexts[near]) + 2 * logsigmoid(-centres[word] @ contexts[3])
        for word, near in pairs
    )
    scores = centres[:3] @ documents[0]
    whole = -(logsigmoid(scores) + 2 * logsigmoid(-scores)).sum()
    (local + 0.7 * whole).backward()

    tokens, one = np.arange(3, dtype=np.int32), np.zeros(1, np.int32)
    text = kernel.Text(tokens, np.array([0, 3]), one, np.ones(4, np.float32), one + 3)
    totals = kernel.sweeper(WIDTH)(weights, text, objective(), np.arange(1), RATE, RATE, 0)

    np.testing.assert_allclose(totals[0, :2], [local.item(), whole.item()], rtol=0.01)
    for after, before in zip(weights[:3], leaves, strict=True):
        # The kernel reads the sigmoid from a table, and steps after each word.
        np.testing.assert_allclose((before.detach().numpy() - after) / RATE, before.grad, atol=0.03)


SWEEP = """
import sys
import numpy as np
from absa_core.topics import kernel

one = np.zeros(1, np.int32)
text = kernel.Text(np.arange(3, dtype=np.int32), np.array([0, 3]), one, np.ones(4, "f"), one + 3)
goal = kernel.Objective(1, 2, 0.7, 1.0, 10**6, 3, 2, True, np.zeros((0, 3), np.int32))
for width in map(int, sys.argv[1:]):
    weights = kernel.Weights(*(np.full((11, width), 0.2, "f") for _ in range(4)))
    print(kernel.sweeper(width)(weights, text, goal, np.arange(1), 0.01, 0.01, 0)[0, 0])
"""


@pytest.mark.slow
def test_passes_that_other_processes_compiled_for_two_widths_serve_one_process(tmp_path):
    def losses(*widths):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", SWEEP, *widths]
        return subprocess.check_output(command, env=environment, text=True).split()

    compiled = losses("16")
    one_loaded_and_one_compiled = losses("16", "32")
    both_loaded = losses("16", "32")
    assert both_loaded == one_loaded_and_one_compiled
    assert both_loaded[0] == compiled[0] != both_loaded[1]


def embed(**options):
    corpus, settings = split(texts()), TopicSettings(min_epoch_tokens=100_000)
    groups = synthetic.SEEDS.aspects, synthetic.SEEDS.sentiments
    words = [word for group in groups for name, more in group.items() for word in (name, *more)]
    vocabulary, sentences, counts = count_terms(corpus, [], words, settings)
    seeds, _ = place_seeds(synthetic.SEEDS, {it: it for it in words}, vocabulary, counts)
    return train_embedding(
        vocabulary, sentences, corpus.reviews, seeds, settings, seed=0, **options
    )


def placed_rightly(embedding):
    """The share of opinion words, none of them a seed, whose nearest joint topic is their own."""
    topics = unit(embedding.topics.joint.reshape(8, -1))
    hits = [
        (topics @ embedding.vectors[embedding.vocabulary.numbers[word]]).argmax() == 4 * s + a
        for a, sides in enumerate(synthetic.OWN_OPINIONS.values())
        for s, words in enumerate(sides)
        for word in words
    ]
    return np.mean(hits)


def test_threads_and_the_batched_pass_learn_as_well_as_one_thread():
    embedding, curves = embed(threads=1)
    assert placed_rightly(embedding) > 0.7
    assert curves["topic_loss"][-1] < curves["topic_loss"][0]
    for options in ({"threads": 2}, {"threads": 1, "sweep": batched.BatchedPass("cpu")}):
        other, losses = embed(**options)
        assert placed_rightly(other) >= placed_rightly(embedding) - 0.1
        assert losses["local_loss"][-1] == pytest.approx(curves["local_loss"][-1], rel=0.05)
