"""What the co-attention network learns from."""

from dataclasses import dataclass

import numpy as np

from absa_core.common.arrays import Floats, Ints
from absa_core.text.spans import Mentions


@dataclass(frozen=True, slots=True)
class TargetExamples:
    """Mentions, each with a distribution over SENTIMENTS."""

    mentions: Mentions
    labels: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "TargetExamples":
        return TargetExamples(self.mentions.take(rows), self.labels[rows])

    @classmethod
    def join(cls, *parts: "TargetExamples") -> "TargetExamples":
        mentions = Mentions.join(*(part.mentions for part in parts))
        return cls(mentions, np.concatenate([part.labels for part in parts]))
