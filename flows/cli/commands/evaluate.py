"""Measure a model on labelled sentences, opinions or targets."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _scores, _showing

_NOTES = {
    "sentences": "each text has one label, so any second opinion in it counts as a mistake",
    "targets": "the model is shown each target; labels with aspects would measure all that it does",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("labelled", metavar="LABELLED", help="a labelled file or an audit sheet")
    _flags.add_model(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.checks import check_labelled, check_model
    from absa_pipeline.flows.servers.session import session

    check_labelled(args.labelled)
    check_model(args.model)
    with session(args.workspace):
        from absa_pipeline.flows.evaluate import evaluate

        return evaluate(args.labelled, args.model)


def show(result: dict[str, Any], console: Console) -> None:
    _scores.print_evaluation(console, result)
    _scores.print_mistakes(console, result["confusions"])
    items = "targets" if result["kind"] == "targets" else "texts"
    facts = {
        "Model": result["model"],
        "Labelled": f"{result['count']:,} {items}",
        "Note": _NOTES.get(result["kind"]),
        "More": "--json gives every score, and the confusion matrices",
    }
    _showing.print_facts(console, facts)
