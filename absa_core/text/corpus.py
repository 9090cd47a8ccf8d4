"""Tokenised sentences, and their Parquet form."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged
from absa_core.storage.columns import read_columns, write_columns


@dataclass(frozen=True, slots=True)
class Corpus:
    """`sentences` index `words`, and `reviews` has an entry for each.

    For each token, `starts` and `ends` place it in its review's text, and `hyphenated` tells
    whether it continues a compound.
    """

    words: list[str]
    sentences: Ragged
    starts: Ints
    ends: Ints
    hyphenated: Flags
    reviews: Ints

    @classmethod
    def join(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if len(parts) == 1:
            return parts[0]
        numbers: dict[str, int] = {}
        rows = []
        for part in parts:
            table = [numbers.setdefault(word, len(numbers)) for word in part.words]
            rows.append(part.sentences.through(np.array(table, np.int32)))
        return cls(
            list(numbers),
            Ragged.join(rows),
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([part.hyphenated for part in parts]),
            np.concatenate([part.reviews for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.sentences)

    def holding(self, words: Container[str]) -> Flags:
        """Whether each sentence has any of the words."""
        wanted = np.array([word in words for word in self.words], bool)[self.sentences.values]
        return np.bincount(self.sentences.owners[wanted], minlength=len(self)) > 0

    def take(self, rows: Ints) -> "Corpus":
        places = self.sentences.positions(rows)
        per_token = self.starts[places], self.ends[places], self.hyphenated[places]
        return Corpus(self.words, self.sentences.take(rows), *per_token, self.reviews[rows])

    def compact(self) -> "Corpus":
        """The same sentences, with only the words that they use."""
        used, numbers = np.unique(self.sentences.values, return_inverse=True)
        words = [self.words[word] for word in used]
        return replace(self, words=words, sentences=Ragged(numbers, self.sentences.bounds))

    def sample(self, size: int, random: np.random.Generator) -> "Corpus":
        return self.take(random.permutation(len(self))[:size])

    def spans(self) -> tuple[Ints, Ints]:
        """Where each sentence starts and ends in its review."""
        bounds = self.sentences.bounds
        return self.starts[bounds[:-1]], self.ends[bounds[1:] - 1]

    def counts(self) -> Ints:
        return np.bincount(self.sentences.values, minlength=len(self.words))

    def repeated_words(self) -> list[str]:
        """The words that occur more than once, most frequent first."""
        counts = self.counts()
        return [self.words[word] for word in np.argsort(-counts, kind="stable") if counts[word] > 1]

    def write(self, folder: Path) -> None:
        write_columns(folder / "words.parquet", word=self.words)
        write_columns(
            folder / "tokens.parquet",
            word=self.sentences.values,
            start=self.starts,
            end=self.ends,
            hyphenated=self.hyphenated,
        )
        write_columns(
            folder / "sentences.parquet", review=self.reviews, last=self.sentences.bounds[1:]
        )

    @classmethod
    def read(cls, folder: Path) -> "Corpus":
        tokens = read_columns(folder / "tokens.parquet")
        sentences = read_columns(folder / "sentences.parquet")
        return cls(
            read_columns(folder / "words.parquet")["word"].tolist(),
            Ragged(tokens["word"], np.append(0, sentences["last"])),
            tokens["start"],
            tokens["end"],
            tokens["hyphenated"],
            sentences["review"],
        )
