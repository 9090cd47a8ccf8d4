"""The words and phrases that a model knows, by number."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged
from absa_core.text import english
from absa_core.text.corpus import Corpus
from absa_core.text.phrases import PhraseMatcher

PADDING, UNKNOWN = 0, 1
RESERVED = ("<pad>", "<unk>")


class Vocabulary:
    """Terms are words, and phrases with a space between their words. `RESERVED` comes first."""

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = list(terms)
        self.numbers = {term: number for number, term in enumerate(terms)}

    @classmethod
    def of(cls, terms: Iterable[str]) -> "Vocabulary":
        """Number the terms, and after them any word that occurs only in a phrase."""
        listed = list(terms)
        parts = (word for term in listed if " " in term for word in term.split(" "))
        return cls(list(dict.fromkeys([*RESERVED, *listed, *parts])))

    def __len__(self) -> int:
        return len(self.terms)

    def look_up(self, terms: Iterable[str]) -> Ints:
        return np.array([self.numbers.get(term, UNKNOWN) for term in terms], np.int32)

    def words(self, corpus: Corpus) -> Ragged:
        """The corpus's sentences, one number a token."""
        return corpus.sentences.through(self.look_up(corpus.words))

    def merge(self, words: Ragged) -> Ragged:
        """The same sentences with each phrase as one number."""
        return self._matcher.merge(words)

    def unknown_share(self, corpus: Corpus) -> float:
        """The share of the corpus's words, counted by use, that have no number here."""
        counts = corpus.counts() * [word.isalpha() for word in corpus.words]
        return float(counts[self.look_up(corpus.words) == UNKNOWN].sum() / max(counts.sum(), 1))

    def among(self, words: Iterable[str]) -> Flags:
        """Flag the given words in the vocabulary."""
        flags = np.zeros(len(self), bool)
        flags[[self.numbers[word] for word in words if word in self.numbers]] = True
        return flags

    @cached_property
    def content(self) -> Flags:
        flags = np.array([english.is_content(term) for term in self.terms])
        flags[: len(RESERVED)] = False
        return flags

    @cached_property
    def phrases(self) -> list[tuple[list[int], int]]:
        """Each phrase's words, and its own number."""
        return [
            ([self.numbers[word] for word in term.split(" ")], number)
            for term, number in self.numbers.items()
            if " " in term
        ]

    @cached_property
    def _matcher(self) -> PhraseMatcher:
        return PhraseMatcher(self.phrases, len(self))
