"""Run a project's schedules, with the Prefect UI and the MLflow UI, until Ctrl-C."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from absa_pipeline.flows.cli.commands import _flags


def configure(parser: ArgumentParser) -> None:
    _flags.add_project(parser)
    add = parser.add_argument
    add("--host", help="of the Prefect server; beyond loopback it needs a password")
    add("--prefect-port", type=int, metavar="PORT", help="default: the project file's, or 4200")
    add("--mlflow-port", type=int, metavar="PORT", help="default: the project file's, or 5000")


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.project import read_project
    from absa_pipeline.flows.servers.serving import serve

    given = {name: getattr(args, name) for name in ("host", "prefect_port", "mlflow_port")}
    project = read_project(args.project, **{k: v for k, v in given.items() if v is not None})
    project.training()
    return serve(args.workspace, project, Path(args.project).expanduser().absolute())
