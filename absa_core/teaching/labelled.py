"""A labelled file as a label table."""

from collections.abc import Sequence

import pyarrow as pa

from absa_core.errors import InputError
from absa_core.records import LabelledSet
from absa_core.teaching.table import UNLISTED, label_table, opinion_row


def as_table(labelled: LabelledSet, aspects: Sequence[str]) -> pa.Table:
    names = {name.casefold(): name for name in aspects}
    rows = []
    for item in labelled.texts:
        if not item.labels:
            rows.append(opinion_row(item.text, UNLISTED, None, confidence=0))
        for label in item.labels:
            if label.aspect is not None and label.aspect.casefold() not in names:
                raise InputError(
                    f"The labels name the aspect {label.aspect!r}, but the aspects are "
                    f"{', '.join(aspects)}. Correct the label, or add the aspect."
                )
            aspect = None if label.aspect is None else names[label.aspect.casefold()]
            target = (label.start or 0, label.end) if label.end else None
            rows.append(opinion_row(item.text, aspect, label.sentiment, target))
    return label_table(rows)
