"""Show how review files are read: the columns chosen, the rows, and the first texts."""

from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path
from typing import Any
from warnings import warn

from rich.console import Console
from rich.table import Table

from absa_pipeline.flows.cli.commands._reading import add_reading_arguments, read_options
from absa_pipeline.flows.cli.terminal import plain

_SHOWN_REVIEWS = 5
_SHOWN_CHARACTERS = 300


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("reviews", nargs="+", metavar="REVIEWS", help="files, folders or patterns")
    parser.add_argument(
        "--rejects", type=Path, metavar="FILE", help="list damaged rows in this CSV"
    )
    add_reading_arguments(parser)


def run(args: Namespace) -> dict[str, Any]:
    options = read_options(args)

    import pyarrow.compute as pc

    from absa_core.readers.cells import has_text
    from absa_core.readers.reviews.merge import read_files

    first: list[dict[str, Any]] = []
    ends: list[datetime] = []
    with read_files(args.reviews, options) as reading:
        for batch in reading.batches():
            ends += filter(None, pc.min_max(batch["date"]).as_py().values())
            if missing := _SHOWN_REVIEWS - len(first):
                shown = batch.select(
                    ["row", "review_id", "date", "date_precision", "rating", "text"]
                )
                first += shown.filter(has_text(batch["text"])).slice(0, missing).to_pylist()
        if args.rejects:
            reading.write_rejects(args.rejects)
    for review in first:
        review["date"] = review["date"] and review["date"].isoformat()
        review["text"] = review["text"][:_SHOWN_CHARACTERS]
    result = reading.summary.as_json()
    for doubt in result.pop("warnings"):
        warn(doubt, stacklevel=1)
    dates = [min(ends).date().isoformat(), max(ends).date().isoformat()] if ends else None
    return result | {"date_range": dates, "first": first}


def show(result: dict[str, Any], console: Console) -> None:
    for file in result["files"]:
        console.print(plain(file["path"]), style="bold")
        facts = {
            key.replace("_", " "): file[key]
            for key in ("format", "encoding", "sheet", "header_line")
        }
        facts["separator"] = file["separator"] and repr(file["separator"])
        facts |= {f"{role} column": name or "(none)" for role, name in file["columns"].items()}
        facts["text column"] = ", ".join(file["text_columns"])
        facts["other columns"] = ", ".join(file["other_columns"])
        _print_facts(facts | {"rows": f"{file['rows']:,}"}, console)
    console.print("Rows", style="bold")
    counts = ("rows", "with_text", "empty", "damaged", "duplicates", "dated", "rated")
    totals = {key.replace("_", " "): f"{result[key]:,}" for key in counts}
    dates = result["date_range"] and " to ".join(result["date_range"])
    _print_facts(totals | {"dates": dates, "rejects": result["rejects"]}, console)
    table = Table("row", "id", "date", "rating", "text", box=None)
    for review in result["first"]:
        digits = {"year": 4, "month": 7, "day": 10}.get(review["date_precision"])
        rating = "" if review["rating"] is None else f"{review['rating']:g}"
        cells = (review["row"], review["review_id"], (review["date"] or "")[:digits], rating)
        table.add_row(*(plain(str(cell)) for cell in (*cells, " ".join(review["text"].split()))))
    console.print(table)


def _print_facts(facts: dict[str, Any], console: Console) -> None:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for name, value in facts.items():
        if value:
            table.add_row(name, plain(str(value)))
    console.print(table, "")
