"""Take a file back out of a project's dataset, as if it had never been in the inbox."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _showing, score


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="its name in the inbox, even if it is gone")
    score.configure(parser)


def run(args: Namespace) -> dict[str, Any]:
    from pathlib import Path

    from absa_pipeline.flows.project import read_project
    from absa_pipeline.flows.servers.session import quietly

    plan = read_project(args.project)
    with quietly(args.workspace, existing=True) as workspace:
        from absa_pipeline.tasks.workspace.upkeep import withdraw

        withdrawn = withdraw(workspace, plan.name, Path(plan.inbox), args.file)
    # The texts that came back have to be scored.
    return {"withdrawn": withdrawn} | score.run(args)


def show(result: dict[str, Any], console: Console) -> None:
    line = "{file}: {removed:,} reviews removed, {restored:,} back to an earlier text"
    _showing.print_facts(console, {"Withdrawn": line.format(**result["withdrawn"])})
    score.show(result, console)
