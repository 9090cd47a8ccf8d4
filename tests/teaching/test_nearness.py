import numpy as np
import pytest

from absa_core.common.arrays import leads
from absa_core.config import TeacherSettings
from absa_core.networks.primed import BiEncoder
from absa_core.records import Aspect
from absa_core.teaching.nearness import nearness
from absa_core.teaching.states import mean_states, token_states
from absa_core.text.rules import RICH_ENGLISH
from absa_core.text.sentences import split

ASPECTS = [
    Aspect("bed", ("pillow", "mattress")),
    Aspect("breakfast", ("toast", "eggs")),
    Aspect("bathroom", (), "the shower, the toilet and the sink"),
]
TEXTS = [
    "Our duvet had holes.",
    "The bacon was burnt.",
    "The bath would not drain.",
    "Awful, awful.",
]


def test_a_word_that_is_no_seed_finds_its_aspect_and_a_bare_verdict_finds_none():
    network = BiEncoder.unprimed(TeacherSettings().plain_encoder, "cpu")
    corpus = split(TEXTS, whole=True, rules=RICH_ENGLISH)
    states = token_states(network, corpus), mean_states(network, corpus.words)
    near, nearest, _ = nearness(network, corpus, *states, ASPECTS)
    assert near[:3].argmax(1).tolist() == [0, 1, 2]
    assert nearest.diagonal().tolist() == [1, 1, 1]
    assert near[3].max() < near.diagonal().min()


def test_a_lead_is_over_the_best_of_the_others():
    scores = np.array([[3.0, 1.0, 2.5], [2.0, 2.0, 0.0]])
    assert leads(scores) == pytest.approx(np.array([[0.5, -2, -0.5], [0, 0, -2]]))
    assert not leads(scores[:, :1]).any()
