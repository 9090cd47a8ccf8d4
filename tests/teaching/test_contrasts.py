import numpy as np
import pytest

from absa_core.teaching.contrasts import Contrasts
from absa_core.teaching.supervision import supervision
from absa_core.teaching.table import label_table, opinion_row

ASPECTS = ["food", "speed"]


def row(text, aspect, sentiment, words, confidence=1.0):
    span = text.index(words), text.index(words) + len(words)
    return opinion_row(text, aspect, sentiment, (0, 0), span, confidence)


PLAIN = [
    row("Muy rico.", "food", "positive", "rico"),
    row("Muy lento.", "speed", "negative", "lento"),
    row("Algo raro.", "food", "negative", "raro", 0.3),
]
MIXED = [
    row(text, *opinion)
    for text in ("Rico pero muy lento.", "Es muy bueno pero lento.")
    for opinion in (("food", "positive", text.split(" pero")[0]), ("speed", "negative", "lento"))
]


def test_the_joint_is_the_word_between_praise_and_blame_in_any_language():
    joints = Contrasts.of(supervision(label_table(PLAIN + MIXED), ASPECTS), 0.6).joints
    assert max(joints, key=joints.get) == "pero"


def test_only_sure_sentences_are_joined_and_each_word_keeps_its_labels():
    wanted = supervision(label_table(PLAIN), ASPECTS)
    batch = Contrasts.of(wanted, 0.6).joined(wanted, np.array([2]), 0, 20, np.random.default_rng(0))
    words = np.array(batch.corpus.words)[batch.corpus.sentences.values]
    assert batch.corpus.sentences.lengths.tolist() == [6] * 20 + [3]
    assert set(words[:-3]) == {"muy", "rico", "lento", ",", "."}
    assert (batch.links[words == "rico"] == [1, 0]).all()
    assert (batch.word_sentiments[words == "lento"] == [0, 1, 0]).all()


def test_with_no_sure_sentence_all_are_as_likely():
    doubtful = [row(text, "food", "negative", "raro", 0.3) for text in ("Algo raro.", "Es raro.")]
    clauses = Contrasts.of(supervision(label_table(doubtful), ASPECTS), 0.6).clauses
    assert clauses == pytest.approx([0.5, 0.5])
