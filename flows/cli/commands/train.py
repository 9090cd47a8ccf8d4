"""Train a model on reviews and seed words, and register it."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _scores, _showing
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _flags.add_reviews(parser)
    add("--aspects", required=True, metavar="FILE", help="aspects.yaml: aspects and seed words")
    add("--name", default=DEFAULT_MODEL_NAME, help="in the registry (default: %(default)s)")
    add("--out", default="", metavar="MODEL_DIR", help="save the model to this folder too")
    _flags.add_recipe(parser)
    add("--eval", default="", metavar="LABELLED", help="measure and gate the model with these")
    add("--labels", default="", metavar="LABELLED", help="teach the model with these")
    add("--corrections", action="store_true", help="and with what `absa audit --keep` kept")
    add("--teacher", default="", metavar="TABLE", help="and with labels that another tool gave")
    add("--targets", default="", metavar="LABELLED", help="fine-tune on these labelled targets")
    add("--vectors", default="", metavar="FILE", help="pretrained word vectors to start from")
    add("--seed", type=int, default=0, metavar="N", help="of all random numbers (default: 0)")
    add("--threads", type=int, metavar="N", help="default: all cores; 1 repeats exactly")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help="where torch trains")
    _flags.add_dask(parser)
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.config import DEFAULT_RECIPE, resolve_runtime
    from absa_pipeline.flows.checks import check_reviews, check_training
    from absa_pipeline.flows.servers.session import session

    same = ("aspects", "name", "out", "settings", "eval", "labels", "targets", "vectors", "seed")
    asked = {name: getattr(args, name) for name in (*same, "teacher", "device", "dask")}
    asked["recipe"] = args.recipe or DEFAULT_RECIPE
    asked["threads"], _ = resolve_runtime(args.threads, "cpu")
    check_training(**asked)
    check_reviews(args.reviews, read_options(args))
    with session(args.workspace):
        from absa_pipeline.flows.train import train

        reading = _flags.reading_of(args)
        return dict(train(args.reviews, reading=reading, corrections=args.corrections, **asked))


def show(result: dict[str, Any], console: Console) -> None:
    _showing.print_examples(console, result)
    _scores.print_evaluation(console, result)
    _showing.print_languages(console, result["languages"])
    places = {"Saved to": result["out"], "Workspace": result["workspace"]}
    _showing.print_facts(console, _showing.version_facts(result) | places)
