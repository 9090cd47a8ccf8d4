"""Do what `absa run` does, on the bundled sample of model-written reviews."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _showing

NAME = "demo"


def configure(parser: ArgumentParser) -> None:
    _flags.add_recipe(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_core import sample
    from absa_pipeline.flows.checks import check_settings
    from absa_pipeline.flows.project import DEFAULT_FILE
    from absa_pipeline.flows.servers.session import session

    recipe = check_settings(args.recipe, args.settings).recipe
    with session(args.workspace) as workspace:
        from absa_pipeline.flows.run import run as run_flow

        # An earlier demo's settings must not carry over to this one.
        (workspace.demo / DEFAULT_FILE).unlink(missing_ok=True)
        result = run_flow(
            [str(sample.REVIEWS)],
            str(sample.ASPECTS),
            out=str(workspace.demo),
            name=NAME,
            by="branch",
            title="A sample of model-written reviews",
            recipe=recipe,
            settings=tuple(args.settings),
        )
    return dict(result)


def show(result: dict[str, Any], console: Console) -> None:
    sample = "written by a language model; it shows the job, not the accuracy"
    _showing.print_run(console, result, {"Sample": sample, "Next": "absa run YOUR_REVIEWS"})
