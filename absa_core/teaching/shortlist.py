"""Which sentences are worth the judge's time and the student's, and what the judge is asked."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Flags, Floats, Ints, draw
from absa_core.config import TeacherSettings
from absa_core.records import POLARITIES
from absa_core.text.tokens import words_of

_SPARE_SEEDS = 4
_QUESTION_WORDS = 14
"""About how many words the judge reads beside each sentence."""


def balanced(presence: Floats, count: int, balance: float) -> Ints:
    """A sample that favours the rarer aspects, near misses included. "None" counts as one."""
    shares = np.sqrt(np.column_stack([presence, 1 - presence.max(1)]))
    weights = (shares / shares.sum(0).clip(min=1e-9) ** balance).max(1)
    return np.sort(draw(weights, count, np.random.default_rng(0)))


def for_judge(
    presence: Floats, sentiments: Floats, lengths: Ints, settings: TeacherSettings
) -> Ints:
    """The sentences in which the encoders expect most errors, for the time that judging takes.

    Some are a balanced sample instead, from which the judge's verdicts are extended to the rest.
    """
    drawn = balanced(presence, round(settings.drawn_share * settings.sentences), settings.balance)
    doubts = presence * (1 - presence) + presence * (1 - (sentiments**2).sum(2))
    doubts /= presence.sum(0).clip(min=1) ** (settings.balance / 2)
    worth = doubts.sum(1) / (asked_about(presence, settings).sum(1) * (lengths + _QUESTION_WORDS))
    worth[drawn] = np.inf
    return np.sort(np.argsort(-worth, kind="stable")[: settings.sentences])


def repeated(presence: Floats, worth: Floats, count: int, balance: float) -> Ints:
    """`count` draws, evenly spread, that favour rare aspects and sentences of more `worth`."""
    shares = np.column_stack([presence, 1 - presence.max(1)])
    weights = worth * (shares / shares.sum(0).clip(min=1) ** balance).sum(1)
    reached = np.cumsum(weights, dtype=np.float64)
    return np.searchsorted(reached * count / reached[-1], np.arange(count) + 0.5)


def asked_about(presence: Floats, settings: TeacherSettings) -> Flags:
    """The likeliest aspect of each sentence, and the next few that are not ruled out."""
    rank = np.argsort(np.argsort(-presence, axis=1, kind="stable"), axis=1)
    likely = (presence > settings.min_asked) & (rank < settings.max_asked)
    return np.asarray((rank == 0) | likely)


def spare_seeds(table: pa.Table, aspects: Sequence[str], rules: int) -> dict[str, list[str]]:
    """The commonest targets of each aspect and opinion words of each polarity, none of them twice.

    They stand in for seeds that the reviews lack, as English seeds do in Spanish reviews.
    """
    uses: Counter[tuple[str, str]] = Counter()
    for row in table.to_pylist():
        polarity = max(POLARITIES, key=row.__getitem__)
        for name, span in ((row["aspect"], "target"), (polarity, "opinion")):
            text = row["sentence"][row[f"{span}_start"] : row[f"{span}_end"]]
            if name and text.isalpha() and row["confidence"] > 0.5:
                uses[name, " ".join(words_of(text, rules))] += 1
    seeds: dict[str, list[str]] = {name: [] for name in (*aspects, *POLARITIES)}
    taken = set()
    for (name, word), _ in uses.most_common():
        if word not in taken and len(seeds[name]) < _SPARE_SEEDS:
            seeds[name].append(word)
        taken.add(word)
    return seeds
