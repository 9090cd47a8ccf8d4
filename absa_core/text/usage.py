"""Tell nouns, adjectives and verbs apart by the company they keep. No tagger is downloaded."""

import numpy as np
from scipy.special import softmax

from absa_core.common.arrays import Floats, Ragged
from absa_core.common.linear import ridge
from absa_core.text import english
from absa_core.text.vocabulary import PADDING, UNKNOWN, Vocabulary

NOUN, ADJECTIVE, VERB = 0, 1, 2

_MAX_SENTENCES = 200_000
_PRIOR_USES = 3


def word_classes(sentences: Ragged, vocabulary: Vocabulary, vectors: Floats) -> Floats:
    """Each word's share of uses in each class. A rare word leans on words with similar vectors."""
    sentences = _some(sentences)
    before, after = sentences.windows(np.array([-1, 1]), PADDING).T
    among = vocabulary.among
    closes = ~vocabulary.content & ~among(english.DETERMINERS)
    closes[UNKNOWN] = False
    frames = (
        (among(english.DETERMINERS)[before] & closes[after]) | among(english.COPULAS)[after],
        among(english.INTENSIFIERS | english.COPULAS)[before] & closes[after],
        among(english.SUBJECTS | english.AUXILIARIES - {"have", "has", "had", "having"})[before]
        | among({"the", "a", "it", "me", "us", "them", "my"})[after] & among({"to"})[before],
    )
    uses = np.stack([np.bincount(sentences.values, frame, len(vocabulary)) for frame in frames], 1)
    uses[:, ADJECTIVE] *= 2  # most adjectives stand before a noun, where no frame sees them
    totals = uses.sum(1, keepdims=True)
    seen = vocabulary.content & (totals[:, 0] >= _PRIOR_USES)
    prior = np.full_like(uses, 1 / 3)
    if seen.any():
        prior = softmax(6 * ridge(vectors[seen], uses[seen] / totals[seen], vectors, 1.0), axis=1)
    shares: Floats = (
        (uses + _PRIOR_USES * prior) / (totals + _PRIOR_USES) * vocabulary.content[:, None]
    )
    return shares.astype(np.float32)


def token_classes(sentences: Ragged, shares: Floats) -> Floats:
    """Each token's class in its place: "the wait" is a noun, "we wait" a verb.

    Naive Bayes over the two neighbours, learnt from the words that have only one class.
    """
    own = shares[sentences.values]
    sure = own * (own > 0.8)
    base = (sure.sum(0) + 1) / (sure.sum() + 3)
    odds = own.copy()
    for near in sentences.windows(np.array([-1, 1]), PADDING).T:
        counts = (
            np.stack([np.bincount(near, column, len(shares)) for column in sure.T], 1) + 10 * base
        )
        odds *= (counts / counts.sum(1, keepdims=True) / base)[near] ** 0.7
    posterior: Floats = odds / np.maximum(odds.sum(1, keepdims=True), 1e-12)
    return posterior


def _some(sentences: Ragged) -> Ragged:
    return sentences.take(np.arange(0, len(sentences), -(-len(sentences) // _MAX_SENTENCES)))
