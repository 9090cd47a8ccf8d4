"""Soft labels: what teachers give and what the classifiers learn."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from absa_core.common.arrays import Flags, Floats, Ints


@dataclass(frozen=True, slots=True)
class SoftLabels:
    """For each sentence, the chance that any class applies, and a distribution given that one does.

    For aspects, `presence` is "it is about some aspect"; for sentiments, "it is not neutral".
    """

    classes: Floats
    presence: Floats

    @classmethod
    def of(cls, logits: Floats) -> "SoftLabels":
        """From a network's output: a logit for each class, then one for presence."""
        return cls(softmax(logits[:, :-1], axis=1), expit(logits[:, -1]))

    @classmethod
    def from_three(cls, chances: Floats) -> "SoftLabels":
        """From chances of positive, negative and neutral."""
        return cls(chances[:, :2] / chances[:, :2].sum(1, keepdims=True), 1 - chances[:, 2])

    def with_none(self) -> Floats:
        """One distribution, whose last column is the chance that no class applies."""
        return np.column_stack([self.classes * self.presence[:, None], 1 - self.presence])

    def take(self, rows: Ints | Flags) -> "SoftLabels":
        return SoftLabels(self.classes[rows], self.presence[rows])

    @classmethod
    def join(cls, *parts: "SoftLabels") -> "SoftLabels":
        return cls(
            np.concatenate([part.classes for part in parts]),
            np.concatenate([part.presence for part in parts]),
        )
