import numpy as np
import pytest

from absa_core.teaching.contrasts import Contrasts
from absa_core.teaching.supervision import supervision
from absa_core.teaching.table import label_table, opinion_row
from absa_core.teaching.turns import Turns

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
    joints = Turns.of(supervision(label_table(PLAIN + MIXED), ASPECTS)).joints
    assert max(joints, key=joints.get) == "pero"


def test_only_a_trusted_teacher_is_believed_on_a_sentence_that_turns():
    mixed = [
        row(f"Plato {it} rico pero, lento.", *opinion)
        for it in range(20)
        for opinion in (("food", "positive", "rico"), ("speed", "negative", "lento"))
    ]
    plain = [row(f"Sí, sí, sí, el {it} es rico.", "food", "positive", "rico") for it in range(40)]
    wanted = supervision(label_table(mixed + plain), ASPECTS)
    turns = Turns.of(wanted)
    assert turns.words == ["pero"]
    left = turns.doubted(wanted, np.arange(60) < 5)
    believed = [True] * 5 + [False] * 15 + [True] * 40
    assert left.sentiments.any((1, 2)).tolist() == believed
    by_word = left.corpus.sentences.reduce(np.add, left.word_sentiments)
    assert by_word.any(1).tolist() == believed
    assert (left.presence == wanted.presence).all()


def test_only_sure_sentences_are_joined_and_each_word_keeps_its_labels():
    wanted = supervision(label_table(PLAIN), ASPECTS)
    contrasts = Contrasts.of(wanted, Turns.of(wanted), 0.6)
    batch = contrasts.joined(wanted, np.array([2]), 0, 20, np.random.default_rng(0))
    words = np.array(batch.corpus.words)[batch.corpus.sentences.values]
    assert batch.corpus.sentences.lengths.tolist() == [6] * 20 + [3]
    assert set(words[:-3]) == {"muy", "rico", "lento", ",", "."}
    assert (batch.links[words == "rico"] == [1, 0]).all()
    assert (batch.word_sentiments[words == "lento"] == [0, 1, 0]).all()


def test_with_no_sure_sentence_all_are_as_likely():
    doubtful = [row(text, "food", "negative", "raro", 0.3) for text in ("Algo raro.", "Es raro.")]
    wanted = supervision(label_table(doubtful), ASPECTS)
    assert Contrasts.of(wanted, Turns.of(wanted), 0.6).clauses == pytest.approx([0.5, 0.5])
