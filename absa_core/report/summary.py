"""Every figure of the report, as DataFrames."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from absa_core.report import aggregates
from absa_core.report.accuracy import accuracy
from absa_core.report.audited import evaluate_opinions
from absa_core.report.changes import find_changes
from absa_core.report.league import league
from absa_core.report.rates import latest, rates
from absa_core.report.reasons import Reasons, find_reasons
from absa_core.report.source import Opinions, as_opinions
from absa_core.report.tally import ReviewFacts, tally
from absa_core.report.themes import find_themes
from absa_core.storage.schemas import read_provenance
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
    rates: pd.DataFrame = field(default_factory=pd.DataFrame)
    latest: pd.DataFrame = field(default_factory=pd.DataFrame)
    league: pd.DataFrame = field(default_factory=pd.DataFrame)
    accuracy: pd.DataFrame = field(default_factory=pd.DataFrame)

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
    audit: str | Path | None = None,
) -> Summary:
    """Add up a table of opinions, or the file or folder that holds one.

    `by` names a column whose values are compared as segments. `period` is `week`, `month`,
    `quarter` or `year`, and follows from the dates if left out. Reasons keep the names that they
    have in `earlier_reasons`, the `reasons` of an earlier summary. `audit` is a filled-in audit
    sheet of these reviews, by which counts are corrected for the model's errors.
    """
    table = as_opinions(opinions)
    counted = tally(table, by, period, keep_duplicates)
    provenance = provenance_of(table, counted, audit)
    reasons = find_reasons(counted, earlier_reasons)
    return summary_of(counted, find_themes(counted, reasons)[0], reasons, provenance)


def provenance_of(
    table: pa.Table, counted: ReviewFacts, audit: str | Path | None
) -> dict[str, Any]:
    """An audit takes the place of the evaluation that the table carries."""
    provenance = read_provenance(table.schema)
    return provenance | {"evaluation": evaluate_opinions(counted, audit)} if audit else provenance


def summary_of(
    counted: ReviewFacts, themes: pd.DataFrame, reasons: Reasons, provenance: Mapping[str, Any]
) -> Summary:
    aspects = aggregates.aspects(counted)
    measured = accuracy(counted, provenance.get("evaluation"))
    return Summary(
        aspects=aspects.assign(may_lead=aspects["aspect"].isin(measured.leaders)),
        targets=aggregates.targets(counted),
        trends=aggregates.trends(counted),
        changes=find_changes(counted),
        segments=aggregates.segments(counted),
        ratings=aggregates.ratings(counted),
        themes=themes,
        coverage=counted.coverage,
        reasons=reasons.table,
        rates=rates(counted),
        latest=latest(counted),
        league=league(counted, reasons),
        accuracy=measured.table,
    )
