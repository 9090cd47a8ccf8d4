"""The things that a corpus names, placed by word vectors that are learnt from it alone."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.text.corpus import Corpus
from absa_core.text.phrases import mine_phrases
from absa_core.text.things import find_things, singular
from absa_core.text.vocabulary import Vocabulary
from absa_core.topics.seeds import ASPECT, SENTIMENT
from absa_core.topics.train import count_terms, train_embedding

MIN_WORDS = 2_000
ENOUGH_WORDS = 50_000
"""From here on, a corpus places its frequent words well by itself."""

MAX_EMBEDDED_WORDS = 1_200_000
MAX_THINGS = 2_000
MIN_COUNT = 5

# The kernel wants a seed on each axis. With no weight on the topics they move nothing.
_IDLE_SEEDS = np.array([[2, ASPECT, 0], [3, SENTIMENT, 0], [4, SENTIMENT, 1]], np.int32)


def named_things(
    corpus: Corpus, whole: Collection[str], seeds: Sequence[str], settings: Settings
) -> tuple[list[str], Ints, Floats]:
    """The things, commonest first, their uses, and a vector for each of them and then each seed.

    Phrases are mined and embedded as in training. A rare seed's vector is zeros.
    """
    if (words := len(corpus.sentences.values)) < MIN_WORDS:
        raise InputError(
            f"The reviews hold {words:,} words, and at least {MIN_WORDS:,} are needed to tell "
            "which words belong together. Give more reviews, or use the default recipe."
        )
    if words < ENOUGH_WORDS:
        warnings.warn(
            f"The reviews hold only {words:,} words, so which words belong together is a "
            "rough guess. The default recipe asks a pretrained model.",
            stacklevel=2,
        )
    # Longer phrases are seldom names of things, and poor seeds.
    phrases = [it for it in mine_phrases(corpus, settings.phrases) if it.count(" ") == 1]
    vocabulary, sentences, counts = count_terms(corpus, phrases, seeds, settings.topics)
    learnt = unit(_embed(vocabulary, sentences, corpus.reviews, settings))
    found = (vocabulary.terms[it] for it in find_things(sentences, vocabulary, MIN_COUNT, learnt))
    things = [it for it in found if singular(it.split(" ")[-1]) not in whole][:MAX_THINGS]
    if not things:
        raise InputError("The reviews name no thing often. Check that they are in English.")
    numbers = vocabulary.look_up([*things, *seeds])
    # The direction that all things share would make them all look alike.
    vectors = unit(learnt[numbers] - learnt[numbers[: len(things)]].mean(axis=0))
    return things, counts[numbers[: len(things)]], vectors * (counts[numbers, None] >= MIN_COUNT)


def _embed(vocabulary: Vocabulary, sentences: Ragged, reviews: Ints, settings: Settings) -> Floats:
    """On a bounded sample, and on one thread so that the same reviews give the same advice."""
    share = MAX_EMBEDDED_WORDS / len(sentences.values)
    rows = np.flatnonzero(np.random.default_rng(0).random(len(sentences)) < share)
    plain = replace(settings.topics, topic_weight=0, grown_seeds=0, document="sentence")
    embedding, _ = train_embedding(
        vocabulary, sentences.take(rows), reviews[rows], _IDLE_SEEDS, plain, seed=0, threads=1
    )
    return embedding.vectors
