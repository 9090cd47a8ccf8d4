"""Choose the sentences that the pretrained teachers read."""

from itertools import pairwise

import numpy as np

from absa_core.common.arrays import Floats, Ints
from absa_core.text.corpus import Corpus

_LENGTHS = 2, 45


def choose_sentences(corpus: Corpus, ratings: Floats, tokens: int) -> Ints:
    """Return distinct sentences of about `tokens` tokens in all. Any prefix is as good a sample.

    Short sentences are favoured, since they cost less and tend to hold one opinion, and so are
    those of rare ratings, since most reviews praise. `ratings` has one entry a review, or NaN.
    """
    sentences, random = corpus.sentences, np.random.default_rng(0)
    codes = random.integers(1 << 62, size=len(corpus.words))
    distinct = np.unique(sentences.reduce(np.add, codes[sentences.values]), return_index=True)[1]
    lengths = sentences.lengths
    usable = np.sort(
        distinct[(lengths[distinct] >= _LENGTHS[0]) & (lengths[distinct] <= _LENGTHS[1])]
    )
    of_sentence = ratings[corpus.reviews[usable]]
    _, level, sizes = np.unique(of_sentence, return_inverse=True, return_counts=True)
    rarity = np.where(np.isnan(of_sentence), 1, (sizes.max() / sizes[level]).clip(max=9) ** 0.5)
    weights = rarity / np.sqrt(lengths[usable].clip(min=10))
    order = usable[np.argsort(random.exponential(size=len(usable)) / weights, kind="stable")]
    chosen: Ints = order[np.cumsum(lengths[order]) <= tokens]
    return chosen


def tokens_of(corpus: Corpus, chosen: Ints) -> list[list[str]]:
    rows = corpus.sentences.take(chosen)
    words = np.array(corpus.words, object)[rows.values].tolist()
    return [words[start:end] for start, end in pairwise(rows.bounds)]


def detokenize(corpus: Corpus, chosen: Ints) -> list[str]:
    """The sentences as their tokens, so that teachers read just what students will."""
    return [" ".join(row) for row in tokens_of(corpus, chosen)]
