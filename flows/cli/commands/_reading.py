"""The flags of every command that reads reviews."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from absa_core.readers.options import ReadOptions
from absa_pipeline.tasks.watching import following

if TYPE_CHECKING:
    import pyarrow as pa


def add_reading_arguments(parser: ArgumentParser) -> None:
    """Add a flag for each field of `ReadOptions`."""
    add = parser.add_argument_group("reading reviews (each is worked out if left out)").add_argument
    add(
        "--text-column",
        action="append",
        metavar="NAME",
        help="the reviews' text; a.b for a nested field; repeat it for several",
    )
    add("--title-column", metavar="NAME", help="a title to analyse along with the text")
    add("--id-column", metavar="NAME", help="the reviews' ids, or `none`")
    add("--date-column", metavar="NAME", help="the reviews' dates, or `none`")
    add("--rating-column", metavar="NAME", help="the reviews' ratings, or `none`")
    add("--encoding", metavar="NAME", help="of text files: utf-8, cp1252, utf-16, ...")
    add("--separator", metavar="CHAR", help="of CSV files: one character, or `tab`")
    add("--sheet", metavar="NAME", help="of an Excel workbook: its name, or its number from 1")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read a date like 01/02/24")
    add("--as-of", metavar="YYYY-MM-DD", help="the day from which `3 months ago` is counted")
    add("--skip-damaged", action="store_true", help="go on even if most of a file is damaged")


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})


def read_watched(args: Namespace) -> "pa.Table":
    """The reviews that `args.reviews` names, read while the watchers are told of it."""
    options = read_options(args)
    with following("read"):
        from absa_core.readers.reviews.api import read_reviews

        return read_reviews(args.reviews, **asdict(options))
