"""Remove reviews from every copy in the workspace, and keep them from coming back."""

import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _showing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="as in the review_id column")


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.servers.session import quietly

    ids = sorted({it.strip() for it in args.ids})
    with quietly(args.workspace, existing=True) as workspace, workspace.alone():
        from absa_pipeline.tasks.workspace.upkeep import forget

        removed = forget(workspace, ids)
    if removed and max(removed.values()) < len(ids):
        warnings.warn(
            "No dataset held all of these ids; check them against the review_id column. They are "
            "kept out from now on all the same.",
            stacklevel=1,
        )
    return {"forgotten": ids, "removed": removed}


def show(result: dict[str, Any], console: Console) -> None:
    removed = ", ".join(f"{count} from {name}" for name, count in result["removed"].items())
    facts = {
        "Forgotten": ", ".join(result["forgotten"]),
        "Removed": removed or None,
        "Not ours": "your exports, and outputs written elsewhere, are left as they are",
    }
    _showing.print_facts(console, facts)
