"""The stage that draws the report."""

import warnings
from pathlib import Path

from absa_core.common.stage import Job, Report

REPORT_PAGE = "report.html"


def report(job: Job, opinions: Path, by: str, title: str) -> Report:
    """Turn the opinions into one HTML page."""
    from absa_core.report.page import write_report

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        write_report(opinions, job.out / REPORT_PAGE, by=by or None, title=title or None)
    doubts = (str(it.message) for it in caught if issubclass(it.category, UserWarning))
    return Report(warnings=list(dict.fromkeys(doubts)))


def check_by(reviews: Path, by: str) -> None:
    """Refuse a column that the opinions of these ingested reviews will not have."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from absa_core.inference.table import opinions_table
    from absa_core.report.tally import tally

    nothing = pa.table({"index": pa.array([], pa.int64())})
    tally(opinions_table(pq.read_schema(reviews).empty_table(), nothing, ""), by, None, False)
