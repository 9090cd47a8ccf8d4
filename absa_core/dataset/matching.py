"""Which of an export's rows are reviews that the dataset already holds.

An id alone does not tell: two branches may both count from 1, and a row counter names another
review in each export. So the ids that an export shares with a series of earlier ones vote on
whether they mean the same reviews. Where the vote fails, both reviews are kept.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

LONG_ID = 16
"""Ids of this length, such as UUIDs and the ones we make, do not clash by chance."""

_COUNTER = r"\D{0,3}\d{1,4}"
_DISTINCTIVE_ID = 8
_VOTERS = 200
_STRONG_VOTE = 3
_SHORTEST_PART = 10
_SHARED_WORDS = 0.6

Texts = Callable[[pd.DataFrame], Iterable[tuple[str, str]]]
"""For pairs of positions, `new` and `held`, the texts of both."""


@dataclass(frozen=True, slots=True)
class Matches:
    """For each new row, its `place` among the held or -1, and whether that was `by_id`.

    `clashing` marks the unmatched rows whose id names another review. `renumbered` says that the
    ids are no more than this export's row numbers.
    """

    place: NDArray[np.int64]
    by_id: NDArray[np.bool_]
    clashing: NDArray[np.bool_]
    renumbered: bool


def match(
    new: pd.DataFrame,
    held: pd.DataFrame,
    known: pd.DataFrame,
    texts: Texts,
    *,
    trust_ids: bool,
    counted: bool,
) -> Matches:
    """Pair rows, the surest pairs first. `known` has those that an earlier reading settled.

    Both tables have `id`, `made` (no export gave an id), `words`, `substantial`, `written_day`,
    `day` and `dated`; `held` also has `series`. If `counted`, the ids run from 1 to N.
    """
    new, held = new.assign(new=range(len(new))), held.assign(held=range(len(held)))
    pairing = _Pairing(new, held)
    pairing.take(known)

    shared = new.merge(held.dropna(subset="id"), on="id", suffixes=("", "_held"))
    shared["same"] = shared["words"] == shared["words_held"]
    doubtful = (shared["id"].str.len() < LONG_ID) & (not trust_ids)
    shared["votes"] = (
        shared["series"].map(_votes(shared[doubtful], texts, len(new))).where(doubtful, 0)
    )
    agreed = shared[shared["votes"] >= 0].sort_values("votes", ascending=False, kind="stable")
    pairing.take(agreed[agreed["same"]])

    moved = pairing.take_by_content(new if counted else new[:0], held[~held["made"]])
    pairing.take(agreed[~agreed["series"].isin(moved["series"])])
    by_id = (pairing.place >= 0) & ~new["new"].isin(moved["new"]).to_numpy()

    pairing.take_by_content(new[new["made"]], held)
    pairing.take_by_content(new, held[held["made"]])
    clashing = (pairing.place < 0) & new["new"].isin(shared["new"]).to_numpy()
    return Matches(pairing.place, by_id, clashing, counted and len(shared) > 0 and not by_id.any())


class _Pairing:
    def __init__(self, new: pd.DataFrame, held: pd.DataFrame) -> None:
        self.place = np.full(len(new), -1)
        self._taken = np.zeros(len(held), bool)
        self._series_sizes = held["series"].value_counts()

    def take(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Take the first pair of each row that is still free, and return those."""
        free = (self.place[pairs["new"]] < 0) & ~self._taken[pairs["held"]]
        pairs = pairs[free].drop_duplicates("new").drop_duplicates("held")
        self.place[pairs["new"]] = pairs["held"]
        self._taken[pairs["held"]] = True
        return pairs

    def take_by_content(self, new: pd.DataFrame, held: pd.DataFrame) -> pd.DataFrame:
        """Pair rows of one text and day: the first with the first, the second with the second."""
        taken = []
        for key in (["words", "written_day"], ["words", "day"]):
            left = new[self.place[new["new"]] < 0]
            right = held[~self._taken[held["held"]] & held["words"].isin(left["words"])]
            left, right = (it.assign(nth=it.groupby(key).cumcount()) for it in (left, right))
            pairs = left.merge(right, on=[*key, "nth"], suffixes=("", "_held"))
            taken.append(self.take(pairs[self._is_no_accident(pairs)])[["new", "series"]])
        return pd.concat(taken)

    def _is_no_accident(self, pairs: pd.DataFrame) -> "pd.Series[bool]":
        """Two people do write "Great!", so a short text needs the exports to overlap."""
        series = pairs.groupby("series")["substantial"]
        count, long = series.transform("size"), series.transform("sum")
        smaller = pairs["series"].map(self._series_sizes).clip(upper=len(self.place))
        overlap = (_STRONG_VOTE * long >= count - long) | (2 * count > smaller)
        without_id = pairs["made"] | pairs["made_held"]
        return pairs["substantial"] | overlap | (without_id & pairs["dated"])


def _votes(shared: pd.DataFrame, texts: Texts, rows: int) -> "pd.Series[int]":
    """For each series, the votes for less the votes against. The export has so many `rows`."""
    voters = shared.sample(frac=1, random_state=0).groupby("series").head(_VOTERS)
    pairs = [(_words(new), _words(held)) for new, held in texts(voters)]
    extended = np.array([_is_extended(*pair) for pair in pairs], bool)
    alike = np.array([_is_alike(*pair) for pair in pairs], bool)
    empty = voters["same"] & np.array([not new for new, _ in pairs], bool)

    ids, alone = voters["id"].str, voters.groupby("series")["id"].transform("size") == 1
    same_day = voters["dated"] & (voters["day"] == voters["day_held"])
    # Two branches that count their reviews share many ids, their dates and much of their wording.
    counter, bare = ids.fullmatch(_COUNTER), ids.fullmatch(r"\d{1,4}")
    resembling = (alike | (same_day & ~bare)) & (alone | ~counter)
    # A file of one row is most likely a correction, and one long id seldom clashes by chance.
    singled_out = alone & ~bare & ((rows == 1) | (ids.len() >= _DISTINCTIVE_ID))
    votes = np.select(
        [
            empty,
            voters["same"] & voters["substantial"],
            voters["same"] | extended | resembling | singled_out,
        ],
        [0, _STRONG_VOTE, 1],
        -1,
    )
    return pd.Series(votes, voters["series"].to_numpy()).groupby(level=0).sum()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _is_extended(first: list[str], second: list[str]) -> bool:
    short, long = sorted(map(" ".join, (first, second)), key=len)
    return len(short) >= _SHORTEST_PART and short in long


def _is_alike(first: list[str], second: list[str]) -> bool:
    return len({*first} & {*second}) >= _SHARED_WORDS * len({*first, *second}) > 0
