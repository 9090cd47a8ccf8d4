"""Where a corpus's words lie before any seed has pulled on them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.config import EncodeSettings, Settings
from absa_core.errors import InputError
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.text.corpus import Corpus
from absa_core.text.phrases import mine_phrases
from absa_core.text.sentences import split
from absa_core.text.things import find_things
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


@dataclass(frozen=True, slots=True)
class WordSpace:
    """The things that a corpus names, the commonest first, and a vector of length one for each.

    `seeds` holds the vectors of the terms that were asked for and could be placed.
    """

    corpus: Corpus
    things: list[str]
    counts: Ints
    vectors: Floats
    seeds: dict[str, Floats]

    @classmethod
    def of(cls, reviews: pa.Table, settings: Settings, seeds: Sequence[str] = ()) -> Self:
        """Tokenise, mine phrases and embed as training does; add the recipe's encoder, if any."""
        corpus = _corpus(reviews)
        # Longer phrases are seldom names of things, and poor seeds.
        phrases = [it for it in mine_phrases(corpus, settings.phrases) if it.count(" ") == 1]
        vocabulary, sentences, counts = count_terms(corpus, phrases, seeds, settings.topics)
        learnt = _embed(vocabulary, sentences, corpus.reviews, settings)
        found = find_things(sentences, vocabulary, MIN_COUNT, unit(learnt))[:MAX_THINGS]
        things = [vocabulary.terms[number] for number in found]
        if not things:
            raise InputError("The reviews name no thing often. Check that they are in English.")
        terms = [*things, *seeds]
        numbers = vocabulary.look_up(terms)
        vectors = _centred(learnt[numbers], len(things)) * (counts[numbers, None] >= MIN_COUNT)
        words = len(sentences.values)
        if settings.encode.encoder:
            # The corpus has a say in a term as far as it has seen enough of it.
            trust = min(1, words / ENOUGH_WORDS) * counts[numbers] / (counts[numbers] + 20)
            known = _centred(_encode(terms, settings.encode), len(things))
            vectors = unit(np.hstack([known, np.sqrt(trust)[:, None] * vectors]))
        elif words < ENOUGH_WORDS:
            warnings.warn(
                f"The reviews hold only {words:,} words, so which words belong together is a "
                "rough guess. The recipe `best` also asks a pretrained model.",
                stacklevel=2,
            )
        of_seeds = zip(seeds, vectors[len(things) :], strict=True)
        placed = {term: vector for term, vector in of_seeds if vector.any()}
        return cls(corpus, things, counts[numbers[: len(things)]], vectors[: len(things)], placed)


def _corpus(reviews: pa.Table) -> Corpus:
    texts = reviews["text"].filter(reviews["duplicate_of"].is_null()).drop_null().to_pylist()
    corpus = split([text for text in texts if len(text) <= MAX_REVIEW_CHARS])
    if (words := len(corpus.sentences.values)) < MIN_WORDS:
        raise InputError(
            f"The reviews hold {words:,} words, and at least {MIN_WORDS:,} are needed to tell "
            "which words belong together. Give more reviews."
        )
    return corpus


def _embed(vocabulary: Vocabulary, sentences: Ragged, reviews: Ints, settings: Settings) -> Floats:
    """On a bounded sample, and on one thread so that the same reviews give the same advice."""
    share = MAX_EMBEDDED_WORDS / len(sentences.values)
    rows = np.flatnonzero(np.random.default_rng(0).random(len(sentences)) < share)
    plain = replace(settings.topics, topic_weight=0, grown_seeds=0, document="sentence")
    embedding, _ = train_embedding(
        vocabulary, sentences.take(rows), reviews[rows], _IDLE_SEEDS, plain, seed=0, threads=1
    )
    return embedding.vectors


def _encode(terms: Sequence[str], settings: EncodeSettings) -> Floats:
    from absa_core.teaching.pretrained import Encoder, load_pretrained, mean_pooled

    reader = Encoder(*load_pretrained(settings.encoder, classifier=False), mean_pooled, "cpu")
    return reader.encode([settings.encoder_prefix + term for term in terms])


def _centred(vectors: Floats, things: int) -> Floats:
    """Without the direction that all things share, which would make them all look alike."""
    return unit(unit(vectors) - unit(vectors[:things]).mean(axis=0))
