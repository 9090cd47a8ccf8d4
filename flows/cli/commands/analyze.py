"""Find the opinions in reviews, and write them to a file."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _showing
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.flows.cli.commands._writing import add_writing_arguments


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
    _flags.add_dask(parser)
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.checks import check_analysis, check_reviews
    from absa_pipeline.flows.servers.session import session

    asked = {
        "model": args.model,
        "out": str(args.out),
        "min_score": args.min_score,
        "dask": args.dask,
    }
    check_analysis(check_reviews(args.reviews, read_options(args)), **asked)
    with session(args.workspace):
        from absa_pipeline.flows.analyze import analyze

        reading = _flags.reading_of(args)
        return dict(analyze(args.reviews, redact=args.redact, reading=reading, **asked))


def show(result: dict[str, Any], console: Console) -> None:
    _showing.print_opinions(console, result)
    facts = {"Model": result["model"], "Opinions": result["out"], "Damaged": result["rejects"]}
    _showing.print_facts(console, facts)
