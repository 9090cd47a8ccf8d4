import numpy as np
import pytest

from absa_core.common.outputs import Pooled
from absa_core.teaching.extension import MIN_JUDGED, extended

COUNT = 4 * MIN_JUDGED
KIND = np.arange(COUNT) % 2


def said(presence, polarity):
    sentiments = np.outer(polarity, [0.5, -0.5, 0])
    return Pooled(np.column_stack([presence] * 2), np.stack([sentiments] * 2, axis=1))


def extension(judged):
    """The encoder sees weak complaints everywhere. The judge calls one kind of sentence praise."""
    read = np.arange(COUNT) < judged
    meanings = np.eye(8)[KIND] + np.random.default_rng(0).normal(0, 0.1, (COUNT, 8))
    unjudged = said(np.full(COUNT, 0.5), np.full(COUNT, -1.0))
    mixed = said(np.where(read, 1 + 3.0 * KIND, 0.5), np.where(read, 8.0 * KIND - 4, -1))
    return mixed, extended(mixed, unjudged, read, meanings), read


def test_an_unread_sentence_gets_the_verdict_of_those_that_mean_the_same():
    before, after, read = extension(COUNT // 2)
    polarity = after.sentiments[:, 0, 0] - after.sentiments[:, 0, 1]
    assert polarity[~read] == pytest.approx(8 * KIND[~read] - 4, abs=1)
    assert after.presence[~read, 0] == pytest.approx(1 + 3 * KIND[~read], abs=0.4)
    assert (after.presence[read] == before.presence[read]).all()
    assert (after.sentiments[read] == before.sentiments[read]).all()


@pytest.mark.parametrize("judged", [0, MIN_JUDGED - 1, COUNT])
def test_nothing_is_guessed_from_few_verdicts_or_when_all_were_read(judged):
    before, after, _ = extension(judged)
    assert (after.presence == before.presence).all()
    assert (after.sentiments == before.sentiments).all()
