"""What the pipeline costs beside the work itself: `python -m absa_pipeline.flows.timings`.

Each figure is a ratio to a peer that is timed in the same run.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from absa_core.inference.model import load
from absa_core.inference.stage import in_batches
from absa_core.readers.reviews.api import read_reviews
from absa_pipeline.flows.servers.session import session

PEER_REVIEWS = 100_000
ABSA = [sys.executable, "-m", "absa_pipeline.flows"]
EMPTY_FLOW = [sys.executable, "-c", "from prefect import flow; flow(lambda: None, name='empty')()"]


def time_analyze(scratch: Path, reviews: Path, model: Path, size: int) -> dict[str, Any]:
    """`absa analyze` in a new workspace, start-up included, against `model.analyze` in memory."""
    texts = read_reviews(reviews)["text"].drop_null().to_pylist()
    file = scratch / "reviews.parquet"
    with pq.ParquetWriter(file, pa.schema([("text", pa.string())])) as writer:
        for start in range(0, size, 10_000):
            # The number makes each text distinct, so that none is skipped as a repeat.
            numbers = range(start, min(start + 10_000, size))
            writer.write(pa.table({"text": [f"{n} {texts[n % len(texts)]}" for n in numbers]}))
    command = [*ABSA, "analyze", str(file), "--model", str(model), "--workspace", f"{scratch}/w"]
    seconds, peak = _measure([*command, "--out", str(scratch / "opinions.parquet")])

    scorer, table = load(model), read_reviews(file)[:PEER_REVIEWS]
    scorer.analyze(table[:100])
    started = time.perf_counter()
    for batch in in_batches(table):
        scorer.analyze(batch)
    peer_rate = len(table) / (time.perf_counter() - started)
    return {
        "reviews": size,
        "seconds": seconds,
        "peak_mb_with_server": peak / 2**20,
        "reviews_per_second": size / seconds,
        "model_reviews_per_second": peer_rate,
        "share_of_model_rate": size / seconds / peer_rate,
    }


def time_cached_train(scratch: Path, arguments: list[str], repeats: int) -> dict[str, Any]:
    """A fully cached `absa train` against an empty flow, each from a new process, in turns."""
    with session(Path(os.environ.get("ABSA_WORKSPACE") or scratch / "w")):
        commands = {"empty_flow": EMPTY_FLOW, "cached_train": [*ABSA, "train", *arguments]}
        rounds = [
            {name: _measure(it)[0] for name, it in commands.items()} for _ in range(repeats + 1)
        ]
    # The first round trains, and warms the server.
    medians = {name: statistics.median(it[name] for it in rounds[1:]) for name in commands}
    return {**medians, "ratio": medians["cached_train"] / medians["empty_flow"]}


def _measure(command: list[str]) -> tuple[float, int]:
    """Return the seconds, and the peak of the resident memory of all its processes together."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(process.pid)
            peak = max(peak, sum(it.memory_info().rss for it in [root, *root.children(True)]))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.perf_counter() - started, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    timings = parser.add_subparsers(dest="timing", required=True)
    analyze = timings.add_parser("analyze", help=time_analyze.__doc__)
    analyze.add_argument("reviews", type=Path, help="repeated until there are enough")
    analyze.add_argument("--model", type=Path, required=True, help="a model's folder")
    analyze.add_argument("--size", type=int, default=1_000_000, help="the number of reviews")
    train = timings.add_parser("cached-train", help=time_cached_train.__doc__)
    train.add_argument("--repeats", type=int, default=3)
    train.add_argument("arguments", nargs=argparse.REMAINDER, help="those of `absa train`")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.timing == "analyze":
            result = time_analyze(Path(scratch), args.reviews, args.model, args.size)
        else:
            result = time_cached_train(Path(scratch), args.arguments, args.repeats)
    print(json.dumps({name: round(value, 2) for name, value in result.items()}))


if __name__ == "__main__":
    main()
