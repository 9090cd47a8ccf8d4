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
import timeit
from contextlib import suppress
from functools import partial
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
SHORT_REVIEW = "The pasta was wonderful but the waiter was rude."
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
        medians = _in_turns(commands, repeats)
    return {**medians, "ratio": medians["cached_train"] / medians["empty_flow"]}


def time_start_up(scratch: Path, model: Path, repeats: int) -> dict[str, Any]:
    """A first answer from a new process against `import torch`, and each further review's time."""
    file, out = scratch / "reviews.csv", scratch / "opinions.csv"
    file.write_text("\n".join(["text", *(f"{n}. {SHORT_REVIEW}" for n in range(10))]), "utf-8")
    script = "import sys, absa_core; absa_core.load(sys.argv[1]).analyze([sys.argv[2]])"
    untracked = ["analyze", str(file), "--untracked", "--model", str(model), "--out", str(out)]
    commands = {
        "import_torch": [sys.executable, "-c", "import torch"],
        "library": [sys.executable, "-c", script, str(model), SHORT_REVIEW],
        "untracked": [*ABSA, *untracked],
    }
    medians = _in_turns(commands, repeats)
    ratios = {f"{it}_ratio": medians[it] / medians["import_torch"] for it in list(commands)[1:]}
    one_review = partial(load(model).analyze, [SHORT_REVIEW])
    further = statistics.median(timeit.repeat(one_review, number=1, repeat=200))
    return {**medians, **ratios, "further_review_ms": 1000 * further}


def _in_turns(commands: dict[str, list[str]], repeats: int) -> dict[str, float]:
    """Each command's median seconds. A first round, which fills the caches, does not count."""
    rounds = [{name: _measure(it)[0] for name, it in commands.items()} for _ in range(repeats + 1)]
    return {name: statistics.median(it[name] for it in rounds[1:]) for name in commands}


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
    start_up = timings.add_parser("start-up", help=time_start_up.__doc__)
    start_up.add_argument("--model", type=Path, required=True, help="a model's folder")
    start_up.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.timing == "analyze":
            result = time_analyze(Path(scratch), args.reviews, args.model, args.size)
        elif args.timing == "start-up":
            result = time_start_up(Path(scratch), args.model, args.repeats)
        else:
            result = time_cached_train(Path(scratch), args.arguments, args.repeats)
    print(json.dumps({name: round(value, 2) for name, value in result.items()}))


if __name__ == "__main__":
    main()
