"""Find the opinions in reviews, and write them to a file."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_core.errors import InputError
from absa_pipeline.flows.cli.commands import _flags, _showing
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.flows.cli.commands._writing import add_writing_arguments
from absa_pipeline.flows.cli.terminal import TerminalWatcher
from absa_pipeline.tasks.watching import watched_by


def configure(parser: ArgumentParser) -> None:
    _flags.add_reviews(parser)
    _flags.add_model(parser)
    add_writing_arguments(parser)
    parser.add_argument(
        "--min-score",
        type=float,
        default=0.0,
        metavar="P",
        help="drop opinions that are less likely than this, from 0 to 1",
    )
    parser.add_argument(
        "--untracked",
        action="store_true",
        help="start sooner: no Prefect or MLflow run, and no cache",
    )
    _flags.add_dask(parser)
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.checks import check_analysis, check_reviews

    asked = {
        "model": args.model,
        "out": str(args.out),
        "min_score": args.min_score,
        "dask": args.dask,
    }
    if args.untracked and args.dask:
        raise InputError("Shards go to Dask as Prefect tasks. Leave out --untracked or --dask.")
    files = check_reviews(args.reviews, options := read_options(args))
    out = check_analysis(files, **asked)
    if args.untracked:
        from absa_pipeline.flows.untracked import analyze_untracked

        with watched_by(TerminalWatcher()):
            return analyze_untracked(
                args.workspace, files, options, args.model, out,
                min_score=args.min_score, redact=args.redact,
            )  # fmt: skip
    from absa_pipeline.flows.servers.session import session

    with session(args.workspace):
        from absa_pipeline.flows.analyze import analyze

        reading = _flags.reading_of(args)
        return dict(analyze(args.reviews, redact=args.redact, reading=reading, **asked))


def show(result: dict[str, Any], console: Console) -> None:
    _showing.print_opinions(console, result)
    facts = {"Model": result["model"], "Opinions": result["out"], "Damaged": result["rejects"]}
    _showing.print_facts(console, facts)
