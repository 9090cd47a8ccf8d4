"""Measure our recipes beside the papers' baselines, or time them beside a peer."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rich.console import Console

from absa_core.benchmarks.data import Data
from absa_core.benchmarks.plan import plan
from absa_core.benchmarks.speed.rounds import BENCHMARKS, measure_speed
from absa_core.benchmarks.tables import speed_table, tables
from absa_core.errors import InputError
from absa_pipeline.flows.cli.commands._tables import print_table
from absa_pipeline.flows.cli.terminal import plain


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the folder of the data sets")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--only", default="", metavar="NAME,...", help="these systems, data sets or tasks")
    either("--speed", choices=BENCHMARKS, help="time this instead of measuring accuracy")
    add("--seeds", type=int, default=3, metavar="N", help="runs of each system (default: 3)")
    add("--threads", type=int, metavar="N", help="default: all cores")
    add("--model", type=Path, metavar="DIR", help="for --speed analyze: use this, and train none")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.config import resolve_runtime
    from absa_pipeline.flows.servers.session import session

    data = Data(args.data.expanduser().resolve())
    only = [name.strip() for name in args.only.split(",") if name.strip()]
    plan(only, args.seeds)  # A wrong name is refused before a server starts.
    threads, _ = resolve_runtime(args.threads, "cpu")
    if args.model and args.speed not in ("analyze", "analyze-fast", "french"):
        raise InputError("--model is for --speed analyze, analyze-fast and french. Leave it out.")
    if args.speed:
        rows = measure_speed(args.speed, data, rounds=args.seeds, threads=threads, model=args.model)
        return {"speed": rows, "threads": threads}
    with session(args.workspace):
        from absa_pipeline.flows.benchmark import benchmark

        return benchmark(str(data.root), only, args.seeds, threads)


def show(result: dict[str, Any], console: Console) -> None:
    for table in [speed_table(result["speed"])] if "speed" in result else tables(result):
        print_table(console, *table)
    for file in result.get("files", ()):
        console.print(plain(f"wrote {file}"), soft_wrap=True)
