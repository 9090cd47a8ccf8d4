"""Turn opinions into a report: one HTML page that works offline."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from absa_pipeline.flows.cli.terminal import plain


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("opinions", type=Path, metavar="OPINIONS", help="what `absa analyze` wrote")
    add("--out", type=Path, default="report.html", metavar="FILE", help="default: %(default)s")
    add("--by", metavar="COLUMN", help="compare the values of this column, such as a branch")
    add("--period", choices=("week", "month", "year"), help="of trends (default: by the dates)")
    add("--title", metavar="TEXT", help="a name for the page")
    add("--csv", type=Path, metavar="DIR", help="also write the figures there, as CSV files")
    add("--keep-duplicates", action="store_true", help="count repeated reviews too")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.report.page import write_report

    summary = write_report(
        args.opinions,
        args.out,
        by=args.by,
        period=args.period,
        keep_duplicates=args.keep_duplicates,
        title=args.title,
    )
    return {
        "out": str(args.out),
        "csv": [str(path) for path in summary.write_csv(args.csv)] if args.csv else [],
        "reviews": dict(summary.coverage.itertuples(index=False)),
        "aspects": json.loads(summary.aspects.to_json(orient="records")),
        "changes": json.loads(summary.changes.to_json(orient="records", date_format="iso")),
    }


def show(result: dict[str, Any], console: Console) -> None:
    figures = ("complain", "mention", "negative share", "95% interval")
    table = Table("aspect", *(Column(name, justify="right") for name in figures), "", box=None)
    for row in result["aspects"]:
        table.add_row(
            plain(row["aspect"]),
            f"{row['negative']:,}",
            f"{row['reviews']:,}",
            f"{row['negative_share']:.0%}",
            f"{row['low']:.0%}-{row['high']:.0%}",
            "thin sample" if row["thin"] else "",
        )
    console.print(table)
    counted, given = result["reviews"].get("counted", 0), sum(result["reviews"].values())
    console.print(
        f"Counted {counted:,} of {given:,} reviews. Changes flagged: {len(result['changes'])}."
    )
    for path in (result["out"], *result["csv"]):
        console.print(plain(f"Wrote {path}"), soft_wrap=True)
