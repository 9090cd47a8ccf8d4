"""The first stage of a scheduled training, in place of `ingest`."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.readers.reviews.stage import REVIEWS_FILE


def collect(job: Job, archive: Path, whole: bool = False) -> Report:
    """Gather the newest copy of every review that the inbox ever held."""
    import pyarrow.parquet as pq

    from absa_core.dataset.archive import Archive

    Archive(archive).export(job.out / REVIEWS_FILE, whole)
    return Report({"rows": pq.read_metadata(job.out / REVIEWS_FILE).num_rows})
