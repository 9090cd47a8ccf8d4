"""Which words mark a complaint, by how often the sentences that hold them are one.

Nearly every sentence with "rude" complains, and few with "tasted" do. So "rude" can be a reason,
while a complaint whose only words are "tasted like" does not say why, or is the model's mistake.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from string import punctuation
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.grouping.denial import PLAIN, STANCES, stances
from absa_core.grouping.languages import Language
from absa_core.text.corpus import Corpus
from absa_core.text.sentences import split

MIN_SHARE = 0.55
MAX_SENTENCES = 70_000
_PRIOR_USES, _PAIR_PRIOR_USES = 2, 6


class Shares(NamedTuple):
    """For each token, the share of complaints: its own, or NaN if unknown, and with the next."""

    words: Floats
    pairs: Floats


@dataclass(frozen=True, slots=True)
class Evidence:
    """The share of complaints for each stem in each stance, and for each two stems in a row.

    `spellings` are the words that were counted.
    """

    tongue: Language
    spellings: list[str]
    stems: pd.Index
    words: pd.Series
    pairs: pd.Series

    @classmethod
    def of(cls, sentences: pd.Series, complain: Flags, tongue: Language) -> Self:
        count = min(len(sentences), MAX_SENTENCES)
        sample = np.arange(count) * len(sentences) // max(count, 1)
        corpus, complain = split(sentences.iloc[sample].tolist(), whole=True), complain[sample]
        stems = pd.Index([tongue.stem(word) for word in corpus.words]).unique()
        said = complain[corpus.sentences.owners]

        def shares(terms: Ints, prior: float, uses: int) -> pd.Series:
            numbers, distinct = pd.factorize(terms)
            hits, counts = np.bincount(numbers, said), np.bincount(numbers)
            return pd.Series((hits + prior * uses) / (counts + uses), distinct)

        words, pairs = _terms(corpus, stems, tongue)
        # A rare word has the benefit of the doubt. Most pairs are rare, so they do not.
        of_pairs = shares(pairs, float(complain.mean()), _PAIR_PRIOR_USES)
        of_pairs = of_pairs[of_pairs >= MIN_SHARE]
        return cls(tongue, corpus.words, stems, shares(words, 0.5, _PRIOR_USES), of_pairs)

    def of_tokens(self, corpus: Corpus) -> Shares:
        """A pair that marks no complaint gets 0."""
        words, pairs = _terms(corpus, self.stems, self.tongue)
        return Shares(
            self.words.reindex(words).to_numpy(np.float32),
            self.pairs.reindex(pairs, fill_value=0.0).to_numpy(np.float32),
        )

    def of_stems(self, stems: Sequence[str]) -> Floats:
        """For each, its share in each of `STANCES`."""
        terms = len(STANCES) * self.stems.get_indexer(stems)[:, None] + STANCES
        return np.asarray(self.words.reindex(terms.ravel(), fill_value=0.5)).reshape(terms.shape)

    def marks_any(self, sentences: pd.Series) -> Flags:
        """Whether each has a word that marks a complaint. Cutting at blanks is near enough."""
        naming = list(filter(self.tongue.names_something, self.spellings))
        shares = self.of_stems(list(map(self.tongue.stem, naming)))[:, PLAIN]
        marking = pa.array(compress(naming, shares >= MIN_SHARE), pa.string())
        words = pc.utf8_split_whitespace(pc.utf8_lower(pa.array(sentences.tolist(), pa.string())))
        found = pc.is_in(pc.utf8_trim(words.flatten(), punctuation), marking)
        owners = words.value_parent_indices().filter(found).to_numpy()
        return np.bincount(owners, minlength=len(sentences)) > 0


def _terms(corpus: Corpus, stems: pd.Index, tongue: Language) -> tuple[Ints, Ints]:
    """Numbers for each token: of its stem and stance, and of those and the next token's stem."""
    numbers = corpus.sentences.through(stems.get_indexer(list(map(tongue.stem, corpus.words))))
    words = len(STANCES) * numbers.values.astype(np.int64) + stances(corpus, tongue)
    return words, words * (len(stems) + 1) + numbers.shifted(1, -1)
