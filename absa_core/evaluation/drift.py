"""Whether new reviews still look like those that the model was trained on."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from absa_core.inference.counts import OpinionCounts

MAX_UNKNOWN_RISE = 0.05
MAX_NO_ASPECT_CHANGE = 0.10
MAX_MIX_DISTANCE = 0.15
MIN_SENTENCES = 300
"""With fewer, chance alone would pass the thresholds too often."""


@dataclass(frozen=True, slots=True)
class Drift:
    """`aspect_mix_distance` is total variation: the share of opinions that would have to move."""

    sentences: int
    unknown_word_rate: float
    no_aspect_share: float
    aspect_mix: dict[str, float]
    aspect_mix_distance: float
    training: dict[str, Any]

    def warnings(self) -> list[str]:
        if self.sentences < MIN_SENTENCES:
            return []
        then, signs = self.training, []
        if self.unknown_word_rate - then["unknown_word_rate"] > MAX_UNKNOWN_RISE:
            signs.append(
                f"{self.unknown_word_rate:.1%} of the words are unknown to the model, against "
                f"{then['unknown_word_rate']:.1%} in training"
            )
        if abs(self.no_aspect_share - then["no_aspect_share"]) > MAX_NO_ASPECT_CHANGE:
            signs.append(
                f"{self.no_aspect_share:.0%} of the sentences fit no aspect, against "
                f"{then['no_aspect_share']:.0%} in training"
            )
        if self.aspect_mix_distance > MAX_MIX_DISTANCE:
            mix, before = self.aspect_mix, then["aspect_mix"]
            most = max(before, key=lambda aspect: abs(mix[aspect] - before[aspect]))
            signs.append(
                f"the mix of aspects has changed: {most!r} has {mix[most]:.0%} of the opinions, "
                f"against {before[most]:.0%} in training"
            )
        return [f"Drift: {sign}. If it lasts, train on newer reviews." for sign in signs]


def measure_drift(
    tally: OpinionCounts, unknown_word_rate: float, training: Mapping[str, Any]
) -> Drift:
    """Compare scored reviews with `training`, the `profile` in the model's manifest."""
    counts: Counter[str] = Counter()
    for (aspect, _), count in tally.opinions.items():
        counts[aspect] += count
    before = training["aspect_mix"]
    mix = {aspect: counts[aspect] / max(counts.total(), 1) for aspect in before}
    return Drift(
        sentences=tally.sentences,
        unknown_word_rate=unknown_word_rate,
        no_aspect_share=tally.without_aspect / max(tally.sentences, 1),
        aspect_mix=mix,
        aspect_mix_distance=sum(abs(mix[it] - before[it]) for it in before) / 2 if counts else 0,
        training=dict(training),
    )
