"""The first stage: review files in, one Parquet table out."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.readers.options import ReadOptions

REVIEWS_FILE = "reviews.parquet"
REJECTS_FILE = "reviews.rejects.csv"


def ingest(job: Job, files: list[Path], options: ReadOptions, forgotten: list[str]) -> Report:
    """Read review files into one table, without the reviews that were forgotten."""
    from absa_core.readers.reviews import api

    table = job.out / REVIEWS_FILE
    summary = api.ingest(files, options, table, rejects=job.out / REJECTS_FILE).as_json()
    warning_texts = summary.pop("warnings")
    counts = {name: count for name, count in summary.items() if isinstance(count, int)}
    counts["forgotten"] = _leave_out(table, forgotten) if forgotten else 0
    if counts["forgotten"]:
        warning_texts.append(
            f"Left out {counts['forgotten']} of the reviews, because of `absa forget`."
        )
    return Report(metrics=dict(counts), warnings=warning_texts)


def _leave_out(path: Path, forgotten: list[str]) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from absa_core.readers.reviews.forgotten import by_content, by_id
    from absa_core.storage.atomic import atomic_file

    unwanted = by_id(path, forgotten) | by_content(path, forgotten)
    ids, start = pq.read_table(path, columns=["review_id"])["review_id"].filter(unwanted), 0
    new_originals: dict[str, str] = {}
    with (
        atomic_file(path, durable=False) as partial,
        pq.ParquetFile(path) as file,
        pq.ParquetWriter(partial, file.schema_arrow) as writer,
    ):
        for group in range(file.num_row_groups):
            table = file.read_row_group(group)
            kept = table.filter(~unwanted[start : start + len(table)])
            start += len(table)
            # The first repeat of a forgotten review takes its place as the original.
            originals = kept["duplicate_of"].to_pylist()
            for at in pc.indices_nonzero(pc.is_in(kept["duplicate_of"], ids)).to_pylist():
                gone, originals[at] = originals[at], new_originals.get(originals[at])
                new_originals.setdefault(gone, kept["review_id"][at].as_py())
            place = kept.schema.get_field_index("duplicate_of")
            writer.write(kept.set_column(place, "duplicate_of", pa.array(originals, pa.string())))
    return len(ids)
