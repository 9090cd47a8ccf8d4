"""List, promote, roll back or bring in registered models."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _flags, _showing, _tables
from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.tasks.tracking.addresses import CHALLENGER, CHAMPION
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME, Workspace, check_name

if TYPE_CHECKING:
    from absa_pipeline.tasks.tracking.registry import Registry


def configure(parser: ArgumentParser) -> None:
    add = parser.add_subparsers(metavar="ACTION", required=True).add_parser
    listing = add("list", help="show the versions, and why each stands where it does")
    listing.add_argument("name", nargs="?", help="default: all models")
    listing.set_defaults(action=_list)

    promote = add("promote", help="make a version the champion, and rescore the dataset")
    promote.add_argument("name")
    promote.add_argument("version", nargs="?", default=CHALLENGER, help="default: the challenger")
    promote.add_argument("--reason", default="", help="stored on the version")
    _flags.add_dask(promote)
    promote.set_defaults(action=_promote)

    rollback = add("rollback", help="restore the champion before this one, and rescore")
    rollback.add_argument("name")
    _flags.add_dask(rollback)
    rollback.set_defaults(action=_roll_back)

    register = add("register", help="bring in a model folder, through the gate")
    register.add_argument("folder")
    register.add_argument("--name", default=DEFAULT_MODEL_NAME, help="default: %(default)s")
    register.add_argument("--eval", default="", metavar="LABELLED", help="labels for the gate")
    register.add_argument(
        "--reviews", nargs="+", default=[], help="reviews for the gate (default: the dataset's)"
    )
    add_reading_arguments(register)
    register.set_defaults(action=_register)


def run(args: Namespace) -> dict[str, Any]:
    if args.name is not None:
        check_name(args.name)
    return dict(args.action(args))


def show(result: dict[str, Any], console: Console) -> None:
    if "models" not in result:
        _showing.print_facts(console, _showing.version_facts(result))
        return
    rows = [
        [it["uri"], ", ".join(it["aliases"]), it["created"][:10], it["decision"], it["reason"]]
        for it in result["models"]
    ]
    if rows:
        _tables.print_table(console, "Models", ["version", "alias", "made", "gate", "why"], rows)
    else:
        console.print("No model is registered. Train one with `absa train`.")


def _list(args: Namespace) -> dict[str, Any]:
    with _registry(args) as registry:
        if args.name:
            registry.find(f"models:/{args.name}/latest")
        names = [args.name] if args.name else registry.names()
        for name in names:
            registry.catch_up(name)
        return {"models": [it.as_json() for name in names for it in registry.versions(name)]}


def _promote(args: Namespace) -> dict[str, Any]:
    with _registry(args) as registry, registry.changing(args.name):
        version = registry.find(f"models:/{args.name}/{args.version}")
        # A champion whose files are gone would stop every scheduled run.
        registry.fetch(version)
        registry.promote(version, f"Promoted by hand. {args.reason}".strip())
        champion = registry.find(version.uri)
    return {**champion.as_json(), "dataset": _rescore(args)}


def _roll_back(args: Namespace) -> dict[str, Any]:
    with _registry(args) as registry, registry.changing(args.name):
        registry.roll_back(args.name)
        champion = registry.find(f"models:/{args.name}@{CHAMPION}")
    return {**champion.as_json(), "dataset": _rescore(args)}


def _register(args: Namespace) -> dict[str, Any]:
    from absa_core.storage.model_folder import read_manifest
    from absa_pipeline.flows.checks import check_labelled, check_reviews
    from absa_pipeline.flows.servers.session import session

    read_manifest(Path(args.folder).expanduser())
    if args.eval:
        check_labelled(args.eval)
    if args.reviews:
        check_reviews(args.reviews, read_options(args))
    with session(args.workspace):
        from absa_pipeline.flows.models import register_folder

        reading = _flags.reading_of(args)
        return register_folder(args.folder, args.name, args.eval, args.reviews, reading)


def _rescore(args: Namespace) -> str | None:
    from absa_pipeline.flows.servers.session import session

    if not Workspace(args.workspace).dataset(args.name).exists():
        return None
    with session(args.workspace):
        from absa_pipeline.flows.models import rescore

        return str(rescore(args.name, args.dask)["dataset"])


@contextmanager
def _registry(args: Namespace) -> Iterator["Registry"]:
    from absa_pipeline.flows.servers.session import quietly

    with quietly(args.workspace) as workspace, workspace.in_use():
        from absa_pipeline.tasks.tracking.registry import Registry
        from absa_pipeline.tasks.tracking.store import open_store

        with open_store(workspace) as store:
            yield Registry(store)
