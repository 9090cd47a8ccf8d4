"""Turn opinions into a report: one HTML page that works offline."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _showing
from absa_pipeline.flows.cli.commands._tables import print_table
from absa_pipeline.flows.cli.terminal import plain


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("opinions", type=Path, metavar="OPINIONS", help="what `absa analyze` wrote")
    add("--out", type=Path, default="report.html", metavar="FILE", help="default: %(default)s")
    add("--by", metavar="COLUMN", help="compare the values of this column, such as a branch")
    add(
        "--period",
        choices=("week", "month", "quarter", "year"),
        help="of trends (default: by the dates)",
    )
    add("--audit", type=Path, metavar="SHEET", help="correct the counts by this filled-in audit")
    add("--title", metavar="TEXT", help="a name for the page")
    add("--csv", type=Path, metavar="DIR", help="also write the figures there, as CSV files")
    add("--keep-duplicates", action="store_true", help="count repeated reviews too")


def run(args: Namespace) -> dict[str, Any]:
    from absa_core.report.overview import first_reasons
    from absa_core.report.page import write_report

    summary = write_report(
        args.opinions,
        args.out,
        by=args.by,
        period=args.period,
        keep_duplicates=args.keep_duplicates,
        title=args.title,
        audit=args.audit,
    )
    tables = {
        name: json.loads(getattr(summary, name).to_json(orient="records", date_format="iso"))
        for name in ("aspects", "changes", "latest", "accuracy")
    }
    reasons = first_reasons(summary)[["aspect", "reason", "reviews", "flagged"]]
    return {
        "out": str(args.out),
        "csv": [str(path) for path in summary.write_csv(args.csv)] if args.csv else [],
        "reviews": dict(summary.coverage.itertuples(index=False)),
        **tables,
        "top_reasons": json.loads(reasons.to_json(orient="records")),
    }


def show(result: dict[str, Any], console: Console) -> None:
    counted, given = result["reviews"].get("counted", 0), sum(result["reviews"].values())
    _showing.print_complaints(console, result["aspects"], counted, given)
    if reasons := result["top_reasons"]:
        rows = [[it["reason"], it["aspect"] or "-", f"{it['reviews']:,}"] for it in reasons]
        print_table(console, "Why they complain", ["reason", "aspect", "reviews"], rows)
    console.print(f"\nChanges flagged: {len(result['changes'])}.")
    for path in (result["out"], *result["csv"]):
        console.print(plain(f"Wrote {path}"), soft_wrap=True)
