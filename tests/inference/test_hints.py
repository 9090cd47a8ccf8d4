"""The topics' word for each aspect, beside a student's."""

from dataclasses import replace

import numpy as np
import pytest

from absa_core.common.arrays import Ragged
from absa_core.config import CombineSettings
from absa_core.inference.hints import Hints
from absa_core.teaching.topic_teacher import word_hints
from absa_core.text.vocabulary import RESERVED, Vocabulary
from absa_core.topics.embedding import Embedding, Topics

FOOD, DRINKS = np.eye(2)
EMBEDDING = Embedding(
    Vocabulary([*RESERVED, "gnocchi", "merlot", "the"]),
    np.full(5, 1_000_000),
    np.array([FOOD, FOOD, FOOD, DRINKS, FOOD]),
    Topics(np.eye(2), np.zeros((2, 2)), np.zeros((2, 2, 2))),
    np.zeros((0, 3), int),
)


def hinted(*sentences, embedding=EMBEDDING):
    words = ["merlot", "the", "qzxv", "gnocchi"]
    rows = Ragged.of([[words.index(word) for word in it.split()] for it in sentences])
    return Hints(word_hints(embedding, words, CombineSettings())).logits(rows)


def test_a_word_favours_its_topic_and_only_known_content_words_count():
    alone, padded, other, both = hinted("gnocchi", "the qzxv gnocchi", "merlot", "merlot gnocchi")
    assert alone[0] > 1 and alone[1] == pytest.approx(-alone[0])
    assert padded == pytest.approx(alone) and other == pytest.approx(-alone)
    assert both == pytest.approx([0, 0])
    assert not hinted("the qzxv", "").any()


def test_a_small_corpus_hints_less():
    small = replace(EMBEDDING, counts=np.full(5, CombineSettings().topic_half_trust // 5))
    assert hinted("merlot", embedding=small) == pytest.approx(hinted("merlot") / 2, rel=0.01)
