"""The wording of rated reviews as a teacher: "scrumptious" leans to praise wherever it stands.

The pretrained teachers read only a sample. This one has counted all of the corpus.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import expit

from absa_core.common.arrays import Floats, Ints
from absa_core.common.outputs import Pooled
from absa_core.storage.columns import read_columns, write_columns
from absa_core.text.corpus import Corpus
from absa_core.text.vocabulary import PADDING, RESERVED, Vocabulary

_WORDS_FILE, _RUNS_FILE = "leaning-words.parquet", "leanings.parquet"
_LONGEST, _PRIOR_USES = 3, 10
_MAX_SENTENCES, _MAX_WORDS = 200_000, 60_000
_HALF_TRUST_RUNS = 50_000
"""In a small corpus, a wording's leaning is little more than its own review's rating."""
_POLARITY = np.array([1, -1, 0], np.float32)


@dataclass(frozen=True, slots=True)
class Leanings:
    """For each run of up to three words, its reviews' mean standardised rating, shrunk toward 0."""

    vocabulary: Vocabulary
    runs: Ints
    values: Floats

    @classmethod
    def of(cls, corpus: Corpus, ratings: Floats) -> Self:
        """`ratings` has one entry a review, or NaN."""
        rated = np.flatnonzero(np.isfinite(ratings[corpus.reviews]))
        corpus = corpus.take(rated[:: len(rated) // _MAX_SENTENCES + 1])
        vocabulary = Vocabulary([*RESERVED, *corpus.repeated_words()[:_MAX_WORDS]])
        given = ratings[corpus.reviews][corpus.sentences.owners]
        if not len(given) or not np.ptp(given):
            return cls(vocabulary, np.zeros(1, np.int64), np.zeros(1))
        scores = np.repeat((given - given.mean()) / given.std(), _LONGEST)
        runs, places, uses = np.unique(
            _runs(corpus, vocabulary).ravel(), return_inverse=True, return_counts=True
        )
        return cls(vocabulary, runs, np.bincount(places, scores) / (uses + _PRIOR_USES))

    def write(self, folder: Path) -> None:
        write_columns(folder / _WORDS_FILE, term=self.vocabulary.terms)
        write_columns(folder / _RUNS_FILE, run=self.runs, value=self.values)

    @classmethod
    def read(cls, folder: Path) -> Self:
        terms, runs = read_columns(folder / _WORDS_FILE)["term"], read_columns(folder / _RUNS_FILE)
        return cls(Vocabulary(terms.tolist()), runs["run"], runs["value"])

    def of_words(self, words: list[str]) -> Floats:
        return self._of_runs(self.vocabulary.look_up(words).astype(np.int64) * _LONGEST)

    def of_sentences(self, corpus: Corpus) -> Floats:
        by_word = self._of_runs(_runs(corpus, self.vocabulary)).sum(1)
        lengths = corpus.sentences.lengths.clip(min=1)
        found: Floats = corpus.sentences.reduce(np.add, by_word) / np.sqrt(lengths)
        return found

    def logits(self, corpus: Corpus, others: Pooled) -> Floats:
        """What to add to each sentence's sentiments."""
        trust = len(self.runs) / (len(self.runs) + _HALF_TRUST_RUNS)
        return trust * leaning_logits(self.of_sentences(corpus), others)

    def _of_runs(self, runs: Ints) -> Floats:
        places = np.searchsorted(self.runs, runs).clip(max=len(self.runs) - 1)
        return np.where(self.runs[places] == runs, self.values[places], 0)


def _runs(corpus: Corpus, vocabulary: Vocabulary) -> Ints:
    """For each word, a number for each of the runs that it begins."""
    windows = vocabulary.words(corpus).windows(np.arange(_LONGEST), PADDING)
    digits = np.cumsum(windows * len(vocabulary) ** np.arange(_LONGEST, dtype=np.int64), axis=1)
    numbers: Ints = digits * _LONGEST + np.arange(_LONGEST)
    return numbers


def leaning_logits(leanings: Floats, others: Pooled) -> Floats:
    """`Leanings.of_sentences` as logits of the sentiments.

    The leanings count as far as they agree with the other teachers. So a scale on which 1 is best
    serves too, and ratings that mean nothing change next to nothing.
    """
    weights = expit(others.presence[:, :-1]).ravel()
    if not weights.any() or not np.ptp(leanings):
        return np.zeros((len(leanings), len(_POLARITY)), np.float32)
    said = np.tanh(others.sentiments[:, :-1] @ _POLARITY / 2)
    spread = np.cov(said.ravel(), np.repeat(leanings, said.shape[1]), aweights=weights, ddof=0)
    agreement = spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1] + 1e-12)
    return np.outer(agreement * leanings / leanings.std(), _POLARITY / 2).astype(np.float32)
