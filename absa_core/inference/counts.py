"""Running counts of an opinions table that comes in batches."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.records import SENTIMENTS


@dataclass(slots=True)
class OpinionCounts:
    """`reviews`, `rows` and `statuses` count everything; the rest leaves out repeated reviews.

    `counted`, `mentioning` and `complaining` count reviews, as the report does.
    """

    reviews: int = 0
    rows: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    opinions: Counter[tuple[str, str]] = field(default_factory=Counter)
    counted: int = 0
    mentioning: Counter[str] = field(default_factory=Counter)
    complaining: Counter[str] = field(default_factory=Counter)
    sentences: int = 0
    without_aspect: int = 0

    def add(self, table: pa.Table) -> None:
        """Count a batch of whole reviews."""
        self.reviews += pc.count_distinct(table["row"]).as_py()
        self.rows += len(table)
        for count in pc.value_counts(table["status"]).to_pylist():
            self.statuses[count["values"]] += count["counts"]
        first = table.select(["row", "sentence_start", "status", "aspect", "sentiment"]).filter(
            pc.is_null(table["duplicate_of"])
        )
        said = first.filter(pc.field("status") == "ok")
        silent = first.filter(pc.field("status") == "no_aspect").num_rows
        self.without_aspect += silent
        self.sentences += silent + said.group_by(["row", "sentence_start"]).aggregate([]).num_rows
        for it in said.group_by(["aspect", "sentiment"]).aggregate([([], "count_all")]).to_pylist():
            self.opinions[it["aspect"], it["sentiment"]] += it["count_all"]
        read = first.filter(pc.field("status").isin(["ok", "no_aspect"]))
        self.counted += pc.count_distinct(read["row"]).as_py()
        complaints = said.filter(pc.field("sentiment") == "negative")
        for counts, rows in ((self.mentioning, said), (self.complaining, complaints)):
            for it in rows.group_by("aspect").aggregate([("row", "count_distinct")]).to_pylist():
                counts[it["aspect"]] += it["row_count_distinct"]

    def as_json(self, aspects: Collection[str]) -> dict[str, Any]:
        return {
            "reviews": self.reviews,
            "rows": self.rows,
            "statuses": dict(self.statuses),
            "opinions": {
                aspect: {sentiment: self.opinions[aspect, sentiment] for sentiment in SENTIMENTS}
                for aspect in aspects
            },
            "counted": self.counted,
            "complaints": [
                {"aspect": it, "negative": self.complaining[it], "reviews": self.mentioning[it]}
                for it in aspects
            ],
        }
