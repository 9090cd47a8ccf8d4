"""Sentences in a transformer's subword pieces, aligned with our words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from absa_core.common.arrays import Ints, Ragged, bounds_of, ranges
from absa_core.text.corpus import Corpus
from absa_core.text.slips import respellings

MAX_PIECES = 128
_MAX_WORD_PIECES = 8
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")


@dataclass(frozen=True, slots=True)
class Pieces:
    """`rows` are the transformer's input. `words` has a row for each word: its places in them."""

    rows: Ragged
    words: Ragged


class Subwords:
    def __init__(self, tokenizer: bytes) -> None:
        self.tokenizer = Tokenizer.from_buffer(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A review that spells out "[SEP]" is only text.
        self.tokenizer.encode_special_tokens = True
        self._first, self._last = self.tokenizer.encode("").ids
        self._english = isinstance(self.tokenizer.model, WordPiece)

    def of_words(self, words: Sequence[str]) -> Ragged:
        """Each word's pieces, at least one. Emoji are read by name, and "sloooow" as "slow"."""
        return Ragged.of([self._word(word)[:_MAX_WORD_PIECES] or [self._last] for word in words])

    def respelt(self, word: str) -> str:
        """The commonest whole word of which this one is a slip, if the pieces are English."""
        number = self.tokenizer.token_to_id
        if not self._english or number(word) is not None:
            return word
        known = {rank: it for it in respellings(word) if (rank := number(it)) is not None}
        return known[min(known)] if known else word

    def whole_words(self) -> list[str]:
        """The plain words that are one piece, the commonest first."""
        numbers = self.tokenizer.get_vocab()
        return sorted(
            (it for it in numbers if it.isascii() and it.isalpha()), key=numbers.__getitem__
        )

    def _word(self, word: str) -> list[int]:
        spellings = [word]
        if len(word) == 1 and unicodedata.category(word) == "So":
            spellings = [unicodedata.name(word, word).lower()]
        elif _STRETCHED.search(word):
            spellings = [_STRETCHED.sub(kept, word) for kept in (r"\1\1", r"\1")]
        encoded = (self.tokenizer.encode(it, add_special_tokens=False).ids for it in spellings)
        return min(encoded, key=len)

    def join(self, sentences: Ragged, by_word: Ragged) -> Pieces:
        """Sentences of words, given each word's pieces. Words past `MAX_PIECES` share the last."""
        parts = by_word.take(sentences.values)
        firsts = parts.bounds[sentences.bounds]
        owners = sentences.owners[parts.owners]
        places = np.arange(len(parts.values)) - firsts[owners] + 1
        bounds = bounds_of((np.diff(firsts) + 2).clip(max=MAX_PIECES))
        places = bounds[owners] + places.clip(max=MAX_PIECES - 1)
        values = np.empty(bounds[-1], np.int64)
        values[places] = parts.values
        values[bounds[:-1]], values[bounds[1:] - 1] = self._first, self._last
        return Pieces(Ragged(values, bounds), Ragged(places, parts.bounds))

    def of_pairs(self, texts: Sequence[str], seconds: Sequence[str], words: Corpus) -> Pieces:
        """Untouched texts, each followed by a second one. `words` has a row for each text."""
        rows: list[list[int]] = []
        firsts: list[Ints] = []
        lasts: list[Ints] = []
        at, bounds = 0, words.sentences.bounds
        for row, (text, second) in enumerate(zip(texts, seconds, strict=True)):
            own, other = (
                self.tokenizer.encode(it, add_special_tokens=False) for it in (text, second)
            )
            tail = [self._last, *other.ids[: MAX_PIECES // 2], self._last]
            kept = MAX_PIECES - 1 - len(tail)
            rows.append([self._first, *own.ids[:kept], *tail])
            starts, ends = np.array(own.offsets[:kept], np.int64).reshape(-1, 2).T
            mine = slice(bounds[row], bounds[row + 1])
            first = np.searchsorted(ends, words.starts[mine], "right")
            firsts.append(at + 1 + first)
            lasts.append(at + 1 + np.maximum(np.searchsorted(starts, words.ends[mine]), first + 1))
            at += len(rows[-1])
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        return Pieces(Ragged.of(rows), Ragged(ranges(first, last), bounds_of(last - first)))
