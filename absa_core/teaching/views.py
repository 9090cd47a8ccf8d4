"""A teacher's label table as one entry for each sentence and aspect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import logit

from absa_core.common.arrays import Flags, Floats, Ints
from absa_core.records import SENTIMENTS
from absa_core.teaching.table import MIN_CONFIDENCE, UNLISTED


def places(table: pa.Table, texts: Sequence[str], aspects: Sequence[str]) -> tuple[Ints, Ints]:
    """Each row's sentence and aspect by number, or -1. `UNLISTED` follows the listed aspects."""
    found = (
        pc.index_in(table[column], pa.array(known, pa.string())).fill_null(-1).to_numpy()
        for column, known in (("sentence", texts), ("aspect", [*aspects, UNLISTED]))
    )
    return next(found), next(found)


def sentiments_of(table: pa.Table) -> Floats:
    """Zeros where a row has no view."""
    return np.column_stack([table[it].fill_null(0).to_numpy() for it in SENTIMENTS])


@dataclass(frozen=True, slots=True)
class View:
    """Probabilities laid out as in `Pooled`. `read` flags the sentences that the teacher read."""

    presence: Floats
    sentiments: Floats
    read: Flags

    @classmethod
    def of(cls, table: pa.Table, texts: Sequence[str], aspects: Sequence[str]) -> Self:
        rows, columns = places(table, texts, aspects)
        kept = (rows >= 0) & (columns >= 0)
        rows, columns = rows[kept], columns[kept]
        sure, said = table["confidence"].to_numpy()[kept], sentiments_of(table)[kept]
        presence = np.zeros((len(texts), len(aspects) + 1))
        sentiments = np.zeros((*presence.shape, len(SENTIMENTS)))
        np.maximum.at(presence, (rows, columns), sure)
        np.add.at(sentiments, (rows, columns), said * sure[:, None])
        presence[:, -1], sentiments[:, -1] = presence.max(1), sentiments.sum(1)
        # An aspect that the teacher did not see has the sentiment of the sentence.
        sentiments = np.where(sentiments.any(2, keepdims=True), sentiments, sentiments[:, -1:])
        sentiments /= sentiments.sum(2, keepdims=True).clip(min=1e-9)
        return cls(presence, sentiments, np.bincount(rows, minlength=len(texts)) > 0)

    @property
    def logits(self) -> Floats:
        found: Floats = logit(self.presence.clip(MIN_CONFIDENCE, 1 - MIN_CONFIDENCE / 10))
        return found

    @property
    def log_sentiments(self) -> Floats:
        found: Floats = np.log(self.sentiments.clip(min=MIN_CONFIDENCE / 10))
        return found
