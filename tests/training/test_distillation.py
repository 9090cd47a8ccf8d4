"""Which sentences the CNN learns from."""

import numpy as np

from absa_core.config import CnnSettings
from absa_core.text.rules import RICH_ENGLISH, TextRules
from absa_core.text.sentences import split
from absa_core.training.distillation import doubtful, transfer_set

CORPUS = split([f"Table {it} was sticky." for it in range(100)], rules=RICH_ENGLISH)


def parts(sentences):
    rules, settings = TextRules(RICH_ENGLISH, ("en",)), CnnSettings(sentences=sentences)
    return transfer_set(CORPUS, rules, settings, np.random.default_rng(0))


def test_a_large_corpus_leaves_a_choice_and_no_sentence_is_in_two_parts():
    found = parts(50)
    assert list(map(len, found)) == [20 + 10, 70, 10]
    own = found[0].take(np.arange(20)), *found[1:]
    tables = [it.words[word] for it in own for word in it.sentences.values[1::5]]
    assert sorted(map(int, tables)) == list(range(100))


def test_a_small_corpus_is_learnt_whole_and_filled_up():
    assert list(map(len, parts(200))) == [200, 0, 10]


def test_short_doubtful_sentences_are_drawn_first():
    kinds = {"doubtful": (1, 8), "sure": (0.05, 8), "long": (1, 80), "fragment": (1, 1)}
    doubts, lengths = np.repeat(list(kinds.values()), 1000, axis=0).T
    rows = doubtful(doubts, lengths, 500, np.random.default_rng(0))
    counts = np.bincount(rows // 1000, minlength=4)
    assert len(set(rows)) == 500 and counts[0] > 450 and counts[3] == 0
