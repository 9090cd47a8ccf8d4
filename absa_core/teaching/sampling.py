"""Choose the sentences that the pretrained teachers read."""

from itertools import pairwise

import numpy as np

from absa_core.common.arrays import Floats, Ints, draw
from absa_core.text.corpus import Corpus

_MAX_TOKENS = 50


def choose_sentences(corpus: Corpus, ratings: Floats, count: int) -> Ints:
    """Return at most `count` distinct sentences.

    Short sentences are favoured, since they cost less and tend to hold one opinion, and so are
    those of rare ratings, since most reviews praise. `ratings` has one entry a review, or NaN.
    """
    sentences, random = corpus.sentences, np.random.default_rng(0)
    codes = random.integers(1 << 62, size=len(corpus.words))
    distinct = np.unique(sentences.reduce(np.add, codes[sentences.values]), return_index=True)[1]
    lengths = sentences.lengths
    short = distinct[lengths[distinct] <= _MAX_TOKENS]
    usable = np.sort(short if 2 * len(short) >= len(distinct) else distinct)
    of_sentence = ratings[corpus.reviews[usable]]
    _, level, sizes = np.unique(of_sentence, return_inverse=True, return_counts=True)
    rarity = np.where(np.isnan(of_sentence), 1, (sizes.max() / sizes[level]).clip(max=9) ** 0.5)
    weights = rarity / np.sqrt(lengths[usable].clip(min=10))
    chosen: Ints = usable[draw(weights, count, random)]
    return chosen


def tokens_of(corpus: Corpus, chosen: Ints) -> list[list[str]]:
    rows = corpus.sentences.take(chosen)
    words = np.array(corpus.words, object)[rows.values].tolist()
    return [words[start:end] for start, end in pairwise(rows.bounds)]
