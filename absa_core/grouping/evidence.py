"""Which words mark a complaint, by how often the sentences that hold them are one.

Nearly every sentence with "rude" complains, and few with "tasted" do. So "rude" can be a reason,
while a complaint whose only words are "tasted like" does not say why, or is the model's mistake.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.grouping.languages import Language
from absa_core.grouping.sentences import Sentences
from absa_core.text.corpus import Corpus
from absa_core.text.sentences import split

MIN_SHARE = 0.55
MAX_SENTENCES = 100_000
_PRIOR_USES, _PAIR_PRIOR_USES = 2, 6
_DENIAL_REACH = 3


@dataclass(frozen=True, slots=True)
class Evidence:
    """The share of complaints for each stem, denied or not, and for each two stems in a row."""

    tongue: Language
    stems: pd.Index
    words: pd.Series
    pairs: pd.Series

    @classmethod
    def of(cls, sentences: pd.Series, complain: Flags, tongue: Language) -> Self:
        step = len(sentences) // MAX_SENTENCES + 1
        corpus, complain = split(sentences.iloc[::step].tolist(), whole=True), complain[::step]
        stems = pd.Index([tongue.stem(word) for word in corpus.words]).unique()
        said = complain[corpus.sentences.owners]

        def shares(terms: Ints, prior: float, uses: int) -> pd.Series:
            distinct, counts = np.unique(terms, return_counts=True)
            hits = np.bincount(np.searchsorted(distinct, terms[said]), minlength=len(distinct))
            return pd.Series((hits + prior * uses) / (counts + uses), distinct)

        words, pairs = _terms(corpus, stems, tongue)
        # A rare word has the benefit of the doubt. Most pairs are rare, so they do not.
        usual = float(complain.mean())
        return cls(
            tongue, stems, shares(words, 0.5, _PRIOR_USES), shares(pairs, usual, _PAIR_PRIOR_USES)
        )

    def of_tokens(self, corpus: Corpus) -> tuple[Floats, Floats]:
        """The share of each token, and of it with the next. One that was not counted gets 1."""
        words, pairs = _terms(corpus, self.stems, self.tongue)
        return (
            self.words.reindex(words, fill_value=1.0).to_numpy(),
            self.pairs.reindex(pairs, fill_value=0.0).to_numpy(),
        )

    def marks(self, rows: pd.DataFrame, text: Sentences) -> Flags:
        """Whether each row's opinion words hold one that marks a complaint, or two that do."""
        row, place, distance = text.around(rows["opinion_start"], rows["opinion_end"])
        content = _flags(text.corpus, self.tongue.is_content)
        words, pairs = self.of_tokens(text.corpus)
        both = (pairs >= MIN_SHARE) & content & np.roll(content, -1)
        marking = (words >= MIN_SHARE) & content | both | np.roll(both, 1)
        return np.bincount(row[(distance == 0) & marking[place]], minlength=len(rows)) > 0


def _flags(corpus: Corpus, holds: Callable[[str], bool]) -> Flags:
    return np.array(list(map(holds, corpus.words)), bool)[corpus.sentences.values]


def _terms(corpus: Corpus, stems: pd.Index, tongue: Language) -> tuple[Ints, Ints]:
    """Numbers for each token: of its stem and whether it is denied, and of it and the next."""
    numbers = corpus.sentences.through(stems.get_indexer(list(map(tongue.stem, corpus.words))))
    deniers = tongue.negators | tongue.lacks | tongue.excess
    denies = corpus.sentences.through(np.array([word in deniers for word in corpus.words], np.int8))
    denied = denies.windows(-np.arange(1, _DENIAL_REACH + 1), 0).any(1)
    values = numbers.values.astype(np.int64)
    return 2 * values + denied, values * (len(stems) + 1) + numbers.shifted(1, -1)
