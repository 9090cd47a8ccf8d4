"""Time `ingest` beside `pyarrow.csv` to Parquet: `python -m absa_core.readers.benchmark`."""

import json
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from absa_core import sample
from absa_core.readers.reviews.api import ReadOptions, ingest, read_reviews

_ROWS_AT_A_TIME = 10_000


def write_export(path: Path, megabytes: int, joined: int) -> None:
    """A clean CSV without ids, each review made of `joined` random reviews of the sample."""
    texts, random = read_reviews(sample.REVIEWS)["text"].drop_null(), np.random.default_rng(0)
    with path.open("wb") as stream:
        while stream.tell() < megabytes * 10**6:
            picks = random.integers(len(texts), size=(joined, _ROWS_AT_A_TIME))
            columns = {
                "date": pa.array(
                    random.integers(17_000, 20_000, _ROWS_AT_A_TIME, np.int32), pa.date32()
                ),
                "rating": random.integers(1, 6, _ROWS_AT_A_TIME),
                "branch": random.choice(["North", "South", "West"], _ROWS_AT_A_TIME),
                "text": pc.binary_join_element_wise(*map(texts.take, picks), " "),
            }
            options = pyarrow.csv.WriteOptions(include_header=not stream.tell())
            pyarrow.csv.write_csv(pa.table(columns), stream, options)


def compare(export: Path, out: Path) -> dict[str, float]:
    """Both stream. The peer only converts: it checks no quote, and makes no id."""
    start = time.perf_counter()
    rows = ingest(export, ReadOptions(), out).rows
    ours = time.perf_counter() - start
    out.unlink()
    start = time.perf_counter()
    parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
    batches = pyarrow.csv.open_csv(export, parse_options=parsing)
    with pq.ParquetWriter(out, batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    peer = time.perf_counter() - start
    out.unlink()
    return {"rows": rows, "ingest_seconds": ours, "pyarrow_seconds": peer, "ratio": ours / peer}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="size of the CSV")
    parser.add_argument("--joined", type=int, default=6, help="length of a review, in 80 bytes")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder) / "export.csv"
        write_export(export, args.megabytes, args.joined)
        for _ in range(args.runs):
            result = compare(export, export.with_suffix(".parquet"))
            print(json.dumps({name: round(value, 2) for name, value in result.items()}))


if __name__ == "__main__":
    main()
