"""The trained embedding: word vectors and topic vectors in one space."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.storage.columns import read_columns, write_columns
from absa_core.text.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Topics:
    """`joint[s, a]` is the topic of sentiment `s` about aspect `a`."""

    aspects: Floats
    sentiments: Floats
    joint: Floats

    @classmethod
    def unstack(cls, rows: Floats) -> "Topics":
        # There are two sentiments, so A aspects give A + 2 + 2A rows.
        count = (len(rows) - 2) // 3
        return cls(rows[:count], rows[count : count + 2], rows[count + 2 :].reshape(2, count, -1))

    def stack(self) -> Floats:
        return np.concatenate([self.aspects, self.sentiments, *self.joint])


@dataclass(frozen=True, slots=True)
class Embedding:
    """Vectors are centred on the corpus's mean word. `seeds` are rows (term, axis, class)."""

    vocabulary: Vocabulary
    counts: Ints
    vectors: Floats
    topics: Topics
    seeds: Ints

    def nearest(self, topic: Floats, n: int) -> list[str]:
        """The content terms nearest to a topic, among those seen often enough to be placed well."""
        counts = np.where(self.vocabulary.content, self.counts, 0)
        enough = np.clip(counts.sum() // 100_000, 2, 20)
        candidates = np.flatnonzero(counts >= enough)
        order = np.argsort(-(unit(self.vectors[candidates]) @ topic), kind="stable")
        return [self.vocabulary.terms[term] for term in candidates[order[:n]]]

    def write(self, folder: Path) -> None:
        terms = self.vocabulary.terms
        write_columns(folder / "terms.parquet", term=terms, count=self.counts, vector=self.vectors)
        write_columns(folder / "topics.parquet", vector=self.topics.stack())
        write_columns(folder / "seeds.parquet", seed=self.seeds)

    @classmethod
    def read(cls, folder: Path) -> "Embedding":
        terms = read_columns(folder / "terms.parquet")
        return cls(
            Vocabulary(terms["term"].tolist()),
            terms["count"],
            terms["vector"],
            Topics.unstack(read_columns(folder / "topics.parquet")["vector"]),
            read_columns(folder / "seeds.parquet")["seed"],
        )
