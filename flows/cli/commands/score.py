"""Score the new reviews in a project's inbox, as the nightly run does."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _showing


def configure(parser: ArgumentParser) -> None:
    _flags.add_project(parser)
    _flags.add_dask(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.alerting import alerted_failure
    from absa_pipeline.flows.project import read_project
    from absa_pipeline.flows.servers.session import session

    # A wrong project file, or a server that is down, stops the run before its flow starts.
    with alerted_failure("score", args.project, args.workspace):
        read_project(args.project)
        with session(args.workspace):
            from absa_pipeline.flows.scheduled import score

            return score(args.project, args.dask)


def show(result: dict[str, Any], console: Console) -> None:
    if result["scored"]["reviews"]:
        _showing.print_opinions(console, result["scored"])
    rows = ", ".join(f"{count:,} {kind}" for kind, count in result["intake"].items() if count)
    facts = {
        "Trained": "first, as there was no model" if result["trained"] else None,
        "Read": f"{', '.join(result['read'])} ({rows})" if result["read"] else "no new file",
        "Set aside": ", ".join(it["file"] for it in result["set_aside"]) or None,
        "Waiting": ", ".join(result["waiting"]) or None,
        "Scored": f"{result['scored']['reviews']:,} reviews",
        "Now held": f"{result['held']:,} reviews",
        "Model": result["model"],
        "Dataset": result["dataset"],
        "Report": result["report"],
    }
    _showing.print_facts(console, facts)
