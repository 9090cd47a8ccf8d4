"""Flags that several of the pipeline's commands take."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from absa_pipeline.flows.cli.commands._reading import read_options

if TYPE_CHECKING:
    from absa_pipeline.flows.forms import Reading


def add_reviews(parser: ArgumentParser) -> None:
    parser.add_argument("reviews", nargs="+", metavar="REVIEWS", help="files, folders or patterns")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", required=True, help="a model's folder, models:/NAME@champion or models:/NAME/3"
    )


def add_recipe(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--recipe",
        help="best (the default); fast, which scores faster; or paper, which downloads nothing",
    )
    parser.add_argument(
        "--languages",
        action="append",
        type="text.languages={}".format,
        default=[],
        dest="settings",
        metavar="CODES",
        help="the languages to read, such as es,fr (default: those found in the reviews)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="change one of the recipe's settings, such as topics.joint=false; repeatable",
    )


def add_dask(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dask", default="", metavar="ADDRESS", help="a Dask scheduler to send shards to"
    )


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument(
        "project", nargs="?", default="absa.yaml", help="the project file (default: absa.yaml)"
    )


def reading_of(args: Namespace) -> "Reading":
    from absa_pipeline.flows.forms import Reading

    given = asdict(read_options(args))
    return Reading(**{name: value for name, value in given.items() if value is not None})
