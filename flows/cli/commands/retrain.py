"""Train a challenger on a project's reviews so far, as the weekly run does."""

from argparse import ArgumentParser, Namespace
from typing import Any

from absa_pipeline.flows.cli.commands import _flags, train

show = train.show


def configure(parser: ArgumentParser) -> None:
    _flags.add_project(parser)
    _flags.add_dask(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.alerting import alerted_failure
    from absa_pipeline.flows.project import read_project
    from absa_pipeline.flows.servers.session import session

    # A wrong project file, or a server that is down, stops the run before its flow starts.
    with alerted_failure("retrain", args.project, args.workspace):
        read_project(args.project).training()
        with session(args.workspace):
            from absa_pipeline.flows.scheduled import retrain

            return retrain(args.project, args.dask)
