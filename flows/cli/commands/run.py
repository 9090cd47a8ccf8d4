"""Go from an export to a report: train, find the opinions and draw the page.

Without --aspects or --template, it uses the aspects.yaml in --out, or else proposes aspects. It
leaves an aspects.yaml and an absa.yaml there. Edit either and run again: only what changed is
redone.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_core.seeds.aspects_file import TEMPLATES
from absa_pipeline.flows.cli.commands import _flags, _showing
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _flags.add_reviews(parser)
    add("--aspects", default="", metavar="FILE", help="aspects.yaml: aspects and seed words")
    add("--template", default="", metavar="NAME", help=f"or one of: {', '.join(TEMPLATES)}")
    add("--out", default=".", metavar="DIR", help="where to write (default: the current folder)")
    add("--by", default="", metavar="COLUMN", help="compare its values, such as the branches")
    add("--title", default="", metavar="TEXT", help="a name for the report")
    add("--name", default="", help=f"the model's, in the registry (default: {DEFAULT_MODEL_NAME})")
    _flags.add_recipe(parser)
    add("--threads", type=int, metavar="N", help="default: all cores; 1 repeats exactly")
    add("--device", choices=("auto", "cpu", "cuda"), help="where torch trains")
    _flags.add_dask(parser)
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.config import resolve_runtime
    from absa_pipeline.flows.run_plan import plan_run
    from absa_pipeline.flows.servers.session import session

    resolve_runtime(args.threads, "cpu")
    same = ("aspects", "template", "out", "by", "name", "recipe", "device", "dask")
    asked: dict[str, Any] = {name: getattr(args, name) or "" for name in same}
    asked |= {
        "out": args.out or ".",
        "settings": tuple(args.settings),
        "threads": args.threads or 0,
        "reading": _flags.reading_of(args),
    }
    plan_run(args.reviews, **asked)
    with session(args.workspace):
        from absa_pipeline.flows.run import run as run_flow

        return dict(run_flow(args.reviews, title=args.title, **asked))


def show(result: dict[str, Any], console: Console) -> None:
    next_step = "open the report. If an aspect looks wrong, edit the aspects and run this again"
    _showing.print_run(console, result, {"Project": result["project"], "Next": next_step})
