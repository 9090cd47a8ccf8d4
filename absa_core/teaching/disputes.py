"""The sentences that the teachers disagree on, which a better teacher should read first."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from absa_core.teaching.combination import disagreement
from absa_core.teaching.encoded import Encoded
from absa_core.teaching.views import View


def most_disputed(encoded: Encoded, judged: pa.Table, aspects: Sequence[str]) -> list[str]:
    """All the sentences, beginning where the judge and the bi-encoder differ or hesitate most."""
    judge, encoder = (View.of(it, encoded.texts, aspects) for it in (judged, encoded.labels))
    return [encoded.texts[it] for it in np.argsort(-disagreement(judge, encoder), kind="stable")]
