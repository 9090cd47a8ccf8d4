"""What the corpus's topics say of each word, for `classify`.

A student learns whether an aspect is judged, and may rule out all of them. The topics still know
which is nearest. They add nothing to `analyze`.
"""

from dataclasses import dataclass

import numpy as np

from absa_core.common.arrays import Floats, Ragged

HINT_COLUMN = "hint"
"""Of a model's vocabulary. A model that lacks it has no hints."""
_PRIOR_WEIGHT = 0.02
"""A sentence whose words weigh less than this says next to nothing."""


@dataclass(frozen=True, slots=True)
class Hints:
    """A row for each word: its logit for each aspect times its weight, and then that weight."""

    table: Floats

    def logits(self, words: Ragged) -> Floats:
        """For each sentence and aspect, the weighted mean of its words' logits."""
        sums = words.reduce(np.add, self.table.take(words.values, 0))
        found: Floats = sums[:, :-1] / (sums[:, -1:] + _PRIOR_WEIGHT)
        return found
