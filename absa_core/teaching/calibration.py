"""How far each aspect's scores can be trusted.

The teachers weigh a sentence's evidence alike in every domain. But the same evidence is less often
right for a rare aspect, and in reviews that mostly judge things that are not listed. Where many of
those things are named ("great tea"), it is also less clear where a listed aspect ends. And an
aspect of which the teachers are seldom sure is vague, and more often wrong.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.common.arrays import Floats
from absa_core.config import CalibrationSettings
from absa_core.teaching.table import UNLISTED
from absa_core.teaching.views import View

_LEAST_SHARE = 0.01


def target_counts(labels: pa.Table) -> tuple[int, int]:
    """The likely opinions with a target that are on a listed aspect, and all those with one."""
    named = (pc.field("target_end") > pc.field("target_start")) & (pc.field("confidence") > 0.5)
    likely = labels.filter(named)
    return len(likely.filter(pc.field("aspect") != UNLISTED)), len(likely)


def aspect_shifts(
    labels: pa.Table,
    judged: pa.Table,
    told: int,
    aspects: Sequence[str],
    settings: CalibrationSettings,
    targets: tuple[float, float] = (0, 0),
) -> Floats:
    """What to add to each aspect's logit. `told` counts the sentences that the user labelled.

    `targets` are the `target_counts` of the bi-encoder, which read the whole sample.
    """
    if not len(judged):
        # The weights are fitted to tables in which the judge had its say.
        return np.zeros(len(aspects))
    presence = View.of(labels, labels["sentence"].unique().to_pylist(), aspects).presence
    listed, anything = presence[:, :-1], presence[:, -1]
    coverage = listed.max(1).sum() / max(anything.sum(), 1e-9)
    shares = listed.mean(0).clip(min=_LEAST_SHARE)
    prior = settings.coverage * coverage + settings.share * np.log(shares) + settings.bias
    excess = (targets[0] - settings.usual_named * targets[1]) / (targets[1] + settings.half_targets)
    prior += np.clip(settings.named * excess, -settings.max_named, settings.max_named)
    doubt = (listed * (settings.usual_sureness - listed)).sum(0).clip(min=0)
    prior -= settings.vague * doubt / (listed.sum(0) + settings.prior_opinions)
    # Labels have already moved the teachers, and know better.
    fading = settings.half_labels / (settings.half_labels + told)
    shifts: Floats = fading * prior.clip(max=settings.max_shift)
    return shifts


def lift(
    judged: pa.Table, told: pa.Table, aspects: Sequence[str], settings: CalibrationSettings
) -> float:
    """What to add to every aspect's logit, by how hard the labels in `told` show the domain to be.

    F1 is highest if all is said whose chance is over half of that F1. Labels make the scores
    true chances, so the best threshold is lower in a hard domain than in an easy one.
    """
    texts = told["sentence"].unique().to_pylist()
    judge, truth = (View.of(it, texts, aspects) for it in (judged, told))
    said, true = (it.presence[judge.read & truth.read, :-1] > 0.5 for it in (judge, truth))
    opinions = (said.sum() + true.sum()) / 2
    shortfall = settings.usual_f1 * opinions - (said & true).sum()
    shortfall /= opinions + settings.prior_opinions
    return float(np.clip(settings.lift * shortfall, -settings.max_shift, settings.max_shift))
