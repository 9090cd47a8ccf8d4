"""The parts of the pretrained teachers that need no pretrained model."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from absa_core.common.arrays import Ragged
from absa_core.common.linear import discriminant
from absa_core.teaching.encoder_teachers import discriminant_logits
from absa_core.teaching.encoding import Encoding
from absa_core.teaching.salience import WordSalience


@pytest.fixture
def clusters():
    classes = np.arange(600) % 3
    noise = np.random.default_rng(0).normal(size=(600, 8))
    return (3 * np.eye(8)[classes] + noise).astype(np.float32), classes


def encoding_of(sentences):
    return Encoding(np.arange(len(sentences)), sentences, sentences[:, 0], [], sentences[:0])


def test_the_discriminant_agrees_with_scikit_learn(clusters):
    points, classes = clusters
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(points, classes).predict_proba(points)
    ours = softmax(discriminant(points, classes, points, 0), axis=1)
    assert ours == pytest.approx(expected, abs=1e-3)


def test_a_second_opinion_mends_the_panels_noise(clusters):
    points, classes = clusters
    noisy = 3 * np.eye(3)[classes] + np.random.default_rng(1).normal(scale=2, size=(600, 3))
    mended = discriminant_logits(noisy, np.zeros(3), encoding_of(points))
    assert (mended.argmax(1) == classes).mean() > (noisy.argmax(1) == classes).mean() + 0.05


@pytest.mark.parametrize("aspects", [1, 4])
def test_there_is_no_second_opinion_without_a_rival_or_a_sentence(clusters, aspects):
    points, classes = clusters
    logits = np.eye(4)[classes, :aspects]
    assert discriminant_logits(logits, np.zeros(aspects), encoding_of(points)) is logits


def test_a_word_named_in_passing_agrees_with_few_sentences():
    repair, warranty, brand, maker, firm = range(5)
    salience = WordSalience(np.eye(2), np.array([0, 0, 1, 1, 1]), np.ones(5))
    rows = Ragged.of([[repair, warranty, brand]] * 1000 + [[maker, firm]] * 1000)
    assert salience.agreement(rows) == pytest.approx([0.5, 0.5, 0, 1, 1], abs=0.02)


def test_the_prior_counts_only_the_most_telling_words():
    weights = np.r_[1, 1, np.full(38, 0.1)]
    salience = WordSalience(np.eye(2), np.r_[0, 1, np.ones(38, int)], weights)
    counts = np.r_[299, 99, np.full(38, 1000)]
    assert np.exp(salience.prior(counts)) == pytest.approx([0.75, 0.25])
