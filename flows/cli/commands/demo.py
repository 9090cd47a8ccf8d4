"""Train, analyse and report on the bundled sample of model-written reviews."""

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
    from absa_pipeline.flows.servers.session import session

    recipe = check_settings(args.recipe, args.settings).recipe
    with session(args.workspace) as workspace:
        from absa_core.report.page import write_report
        from absa_pipeline.flows.analyze import analyze
        from absa_pipeline.flows.train import train

        reviews = [str(sample.REVIEWS)]
        opinions, report = workspace.demo / "opinions.parquet", workspace.demo / "report.html"
        trained = train(
            reviews, str(sample.ASPECTS), name=NAME, recipe=recipe, settings=tuple(args.settings)
        )
        analysed = analyze(reviews, trained["uri"], str(opinions))
        write_report(opinions, report, by="branch", title="A sample of model-written reviews")
    return {"train": trained, "analyze": analysed, "opinions": str(opinions), "report": str(report)}


def show(result: dict[str, Any], console: Console) -> None:
    _showing.print_examples(console, result["train"])
    _showing.print_opinions(console, result["analyze"])
    facts = {
        "Sample": "written by a language model; it shows the job, not the accuracy",
        "Model": result["train"]["uri"],
        "Opinions": result["opinions"],
        "Report": result["report"],
        "Next": "absa init YOUR_REVIEWS, then absa train YOUR_REVIEWS --aspects aspects.yaml",
    }
    _showing.print_facts(console, facts)
