"""How far each aspect's scores can be trusted.

The encoders find an aspect wherever its words stand, and the judge only where it is judged. Where
the judge seldom bears them out, as for a brand's name, the student says that aspect too readily.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from absa_core.common.arrays import Floats
from absa_core.config import CalibrationSettings
from absa_core.teaching.views import View


def aspect_shifts(
    labels: pa.Table,
    judged: pa.Table,
    told: int,
    aspects: Sequence[str],
    settings: CalibrationSettings,
) -> Floats:
    """What to add to each aspect's logit. `told` counts the sentences that the user labelled."""
    texts = judged["sentence"].unique().to_pylist()
    taught, judge = (View.of(it, texts, aspects).presence[:, :-1] for it in (labels, judged))
    above_usual = (taught * (judge - settings.usual_agreement)).sum(0)
    above_usual /= taught.sum(0) + settings.prior_opinions
    # Labels have already moved the teachers, and know better.
    fading = settings.half_labels / (settings.half_labels + told)
    shifts: Floats = fading * (settings.agreement * above_usual).clip(max=settings.max_shift)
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
