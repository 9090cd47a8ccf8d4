"""Arrange the reasons as `reasons.html` wants them."""

from typing import Any

from absa_core.report.reasons.table import Reasons
from absa_core.report.tally import ReviewFacts

SHOWN = 12


def reasons_content(facts: ReviewFacts, reasons: Reasons) -> dict[str, Any]:
    table = reasons.table.reset_index(names="label")
    complaints = table[table["sentiment"] == "negative"]
    shown = complaints[complaints["flagged"] | (complaints["label"] < SHOWN)]
    return {"complaints": shown.astype(object).where(shown.notna(), None).to_dict("records")}
