"""Targets in their context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged, bounds_of
from absa_core.errors import InputError
from absa_core.text.corpus import Corpus
from absa_core.text.rules import PLAIN_ENGLISH
from absa_core.text.sentences import split
from absa_core.text.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Spans:
    """Runs of tokens, by their places in the flat array of some sentences, ends exclusive."""

    sentences: Ints
    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints) -> "Spans":
        return Spans(self.sentences[rows], self.starts[rows], self.ends[rows])

    @classmethod
    def at_offsets(
        cls, corpus: Corpus, sentences: Ints, starts: Sequence[int], ends: Sequence[int]
    ) -> "Spans":
        """The tokens that overlap each range of characters. A row of the corpus is a whole text."""
        rows, wanted = (
            corpus.sentences.owners.astype(np.int64) << 32,
            sentences.astype(np.int64) << 32,
        )
        first = np.searchsorted(rows + corpus.ends, wanted + np.array(starts, np.int64), "right")
        last = np.searchsorted(rows + corpus.starts, wanted + np.array(ends, np.int64))
        return cls(sentences, first, np.maximum(first, last))


@dataclass(frozen=True, slots=True)
class Mentions:
    """Row `i` of `words` is a target, at `starts[i]:ends[i]` within it, and its two contexts."""

    words: Ragged
    starts: Ints
    ends: Ints

    @classmethod
    def around(cls, sentences: Ragged, spans: Spans, reach: int) -> "Mentions":
        first = np.maximum(sentences.bounds[spans.sentences], spans.starts - reach)
        last = np.minimum(sentences.bounds[spans.sentences + 1], spans.ends + reach)
        return cls(sentences.cut(first, last), spans.starts - first, spans.ends - first)

    @classmethod
    def join(cls, *parts: "Mentions") -> "Mentions":
        return cls(
            Ragged.join([part.words for part in parts]),
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints) -> "Mentions":
        return Mentions(self.words.take(rows), self.starts[rows], self.ends[rows])

    def with_words(self, words: Ragged) -> "Mentions":
        return Mentions(words, self.starts, self.ends)

    def flanked(self, before: Ragged, after: Ragged) -> "Mentions":
        """The same targets with a row of `before` ahead of each row, and one of `after` behind."""
        order = np.arange(3 * len(self)).reshape(3, -1).T.ravel()
        values = Ragged.join([before, self.words, after]).take(order).values
        words = Ragged(values, bounds_of(before.lengths + self.words.lengths + after.lengths))
        return Mentions(words, self.starts + before.lengths, self.ends + before.lengths)


def runs(rows: Ragged, inside: Flags) -> Spans:
    """The unbroken runs of flagged tokens, within rows."""
    joined = np.zeros(len(inside) + 1, bool)
    joined[1:-1] = inside[:-1] & inside[1:]
    joined[rows.bounds] = False
    (starts,), (lasts,) = (inside ^ joined[:-1]).nonzero(), (inside ^ joined[1:]).nonzero()
    return Spans(rows.bounds[1:].searchsorted(starts, "right"), starts, lasts + 1)


def mentions_at(
    texts: Sequence[str],
    starts: Sequence[int],
    ends: Sequence[int],
    vocabulary: Vocabulary,
    reach: int,
) -> Mentions:
    corpus, spans = spans_at(texts, starts, ends)
    return Mentions.around(vocabulary.words(corpus), spans, reach)


def spans_at(
    texts: Sequence[str], starts: Sequence[int], ends: Sequence[int], rules: int = PLAIN_ENGLISH
) -> tuple[Corpus, Spans]:
    """The texts as rows, and in them the targets `texts[i][starts[i]:ends[i]]`."""
    if isinstance(texts, str) or not len(texts) == len(starts) == len(ends):
        raise InputError(
            "Give lists of texts, starts and ends of the same length, one entry a target."
        )
    for number, (text, start, end) in enumerate(zip(texts, starts, ends, strict=True)):
        if not isinstance(text, str) or not 0 <= start < end <= len(text):
            raise InputError(
                f"Target {number} runs from {start} to {end}, which is not inside its text "
                f"{str(text)[:60]!r}. Give offsets in characters, so that text[start:end] is "
                "the target."
            )
    corpus = split(list(texts), whole=True, rules=rules)
    return corpus, Spans.at_offsets(corpus, np.arange(len(texts)), starts, ends)
