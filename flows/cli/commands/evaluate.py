"""Measure a model on labelled sentences, opinions or targets."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _showing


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
    _showing.print_scores(console, result["scores"])
    for task, confusion in result["confusions"].items():
        labels = confusion["labels"]
        rows = [[label, *counts] for label, counts in zip(labels, confusion["counts"], strict=True)]
        _showing.print_table(console, f"Predicted {task}", ["labelled", *labels], rows)
    facts = {"Model": result["model"], "Labelled": f"{result['count']:,} items ({result['kind']})"}
    _showing.print_facts(console, facts)
