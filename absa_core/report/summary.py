"""Every figure of the report, as DataFrames."""

from dataclasses import dataclass, field, fields
from pathlib import Path

import pandas as pd
import pyarrow as pa

from absa_core.report import aggregates
from absa_core.report.changes import find_changes
from absa_core.report.reasons import find_reasons
from absa_core.report.source import Opinions, as_opinions
from absa_core.report.tally import ReviewFacts, tally
from absa_core.report.themes import find_themes
from absa_core.writers.output import write_table


@dataclass(frozen=True, slots=True)
class Summary:
    """What the opinions add up to. A table with nothing to draw on is empty, with its columns."""

    aspects: pd.DataFrame
    targets: pd.DataFrame
    trends: pd.DataFrame
    changes: pd.DataFrame
    segments: pd.DataFrame
    ratings: pd.DataFrame
    themes: pd.DataFrame
    coverage: pd.DataFrame
    reasons: pd.DataFrame = field(default_factory=pd.DataFrame)

    def write_csv(self, folder: str | Path) -> list[Path]:
        """Write each table to `folder` under its own name, and return the files."""
        paths = [Path(folder) / f"{table.name}.csv" for table in fields(self)]
        for path in paths:
            write_table(pa.Table.from_pandas(getattr(self, path.stem), preserve_index=False), path)
        return paths


def summarize(
    opinions: Opinions,
    *,
    by: str | None = None,
    period: str | None = None,
    keep_duplicates: bool = False,
    earlier_reasons: pd.DataFrame | None = None,
) -> Summary:
    """Add up a table of opinions, or the file or folder that holds one.

    `by` names a column whose values are compared as segments. `period` is `week`, `month` or
    `year`, and follows from the dates if left out. Reasons keep the names that they have in
    `earlier_reasons`, the `reasons` of an earlier summary.
    """
    counted = tally(as_opinions(opinions), by, period, keep_duplicates)
    reasons = find_reasons(counted, earlier_reasons)
    return summary_of(counted, find_themes(counted, reasons)[0], reasons.table)


def summary_of(counted: ReviewFacts, themes: pd.DataFrame, reasons: pd.DataFrame) -> Summary:
    return Summary(
        aspects=aggregates.aspects(counted),
        targets=aggregates.targets(counted),
        trends=aggregates.trends(counted),
        changes=find_changes(counted.mentions),
        segments=aggregates.segments(counted),
        ratings=aggregates.ratings(counted),
        themes=themes,
        coverage=counted.coverage,
        reasons=reasons,
    )
