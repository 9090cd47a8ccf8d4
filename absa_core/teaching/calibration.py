"""How far each aspect's scores can be trusted, told without labels.

The encoders find an aspect wherever its words stand, and the judge only where it is judged. Where
the judge seldom bears them out, as for a brand's name, the student says that aspect too readily.
"""

from collections.abc import Sequence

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
