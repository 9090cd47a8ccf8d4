"""Array types, and rows of unequal length kept in one flat array.

Scoring one review makes a few hundred calls on tiny arrays. So the code on that path calls ufuncs
and array methods, and not wrappers such as `np.diff` and `np.roll` that cost ten times as much.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def bounds_of(lengths: Ints) -> Ints:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=bounds[1:])
    return bounds


def ranges(starts: Ints, ends: Ints) -> Ints:
    """Return every `range(start, end)`, one after another."""
    lengths = ends - starts
    places: Ints = (ends - np.add.accumulate(lengths, dtype=np.int64)).repeat(lengths)
    places += np.arange(len(places))
    return places


def same_length_batches(lengths: Ints, tokens: int) -> list[Ints]:
    """Batches of about `tokens` tokens whose rows are equally long. Empty rows are left out."""
    order = lengths.argsort(kind="stable")
    ranked = lengths[order].tolist()
    batches: list[Ints] = []
    start = bisect_right(ranked, 0)
    while start < len(ranked):
        end = bisect_right(ranked, ranked[start])
        count = -(-(end - start) // max(1, tokens // ranked[start]))
        batches += np.array_split(order[start:end], count) if count > 1 else [order[start:end]]
        start = end
    return batches


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    powers: Floats = np.exp(logits - np.maximum.reduce(logits, -1, keepdims=True))
    powers /= np.add.reduce(powers, -1, keepdims=True)
    return powers


def draw(weights: Floats, count: int, random: np.random.Generator) -> Ints:
    """Up to `count` distinct places, drawn by their weights, which are above zero."""
    return np.argsort(random.exponential(size=len(weights)) / weights, kind="stable")[:count]


def leads(scores: Floats) -> Floats:
    """Each column's score less the best of the others. A lone column leads by nothing."""
    if scores.shape[1] < 2:
        return np.zeros_like(scores)
    second, first = np.split(np.sort(scores, axis=1)[:, -2:], 2, axis=1)
    found: Floats = scores - np.where(scores == first, second, first)
    return found


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one; a row of zeros stays."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def standardise(scores: Floats) -> Floats:
    """Give each column mean zero and deviation one."""
    standard: Floats = (scores - scores.mean(0)) / np.maximum(scores.std(0), 1e-9)
    return standard


@dataclass(frozen=True, slots=True)
class Ragged:
    """Row `i` is `values[bounds[i]:bounds[i + 1]]`."""

    values: Ints
    bounds: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), bounds_of(lengths))

    @classmethod
    def join(cls, parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), bounds_of(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def owners(self) -> Ints:
        """The row of each value."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)

    def positions(self, rows: Ints) -> Ints:
        return ranges(self.bounds[rows], self.bounds[rows + 1])

    def cut(self, starts: Ints, ends: Ints) -> "Ragged":
        """Make a row of each `values[start:end]`."""
        return Ragged(self.values[ranges(starts, ends)], bounds_of(ends - starts))

    def take(self, rows: Ints) -> "Ragged":
        return self.cut(self.bounds[rows], self.bounds[rows + 1])

    def where(self, keep: Flags) -> "Ragged":
        """Drop values; every row stays, if need be empty."""
        return Ragged(self.values[keep], bounds_of(keep.astype(np.int8))[self.bounds])

    def through(self, table: Ints) -> "Ragged":
        return Ragged(table[self.values], self.bounds)

    def windows(self, steps: Ints, fill: int) -> Ints:
        """For each value, those that lie `steps` places on in its row, or `fill` beyond the row."""
        gap = int(np.abs(steps).max())
        places = np.arange(len(self.values)) + (self.owners + 1) * gap
        spaced = np.full(len(self.values) + (len(self) + 1) * gap, fill, self.values.dtype)
        spaced[places] = self.values
        near: Ints = spaced[places[:, None] + steps]
        return near

    def shifted(self, step: int, fill: int) -> Ints:
        return self.windows(np.array([step]), fill)[:, 0]

    def reduce(self, operation: np.ufunc, per_value: NDArray[Any]) -> NDArray[Any]:
        """Fold one entry a value into one a row; an empty row gives zero."""
        lengths = self.lengths
        if np.count_nonzero(lengths) == len(lengths):
            folded = operation.reduceat(per_value, self.bounds[:-1])
            return np.ascontiguousarray(folded, per_value.dtype)
        filled = lengths > 0
        result = np.zeros((len(self), *per_value.shape[1:]), per_value.dtype)
        result[filled] = operation.reduceat(per_value, self.bounds[:-1][filled])
        return result
