"""Remove reviews from every copy in the workspace, and keep them from coming back."""

import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console

from absa_pipeline.flows.cli.commands import _showing
from absa_pipeline.flows.cli.commands._tables import print_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="as in the review_id column")
    parser.add_argument("--name", help="only from this model's dataset (default: from all)")


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.servers.session import quietly

    ids = sorted({it.strip() for it in args.ids})
    with quietly(args.workspace, existing=True) as workspace, workspace.alone():
        from absa_pipeline.tasks.workspace.upkeep import forget

        held = forget(workspace, ids, args.name)
    hits = [{"name": name, **review} for name, reviews in held.items() for review in reviews]
    names = {it: [hit["name"] for hit in hits if hit["review_id"] == it] for it in ids}
    if held and (missed := [it for it in ids if not names[it]]):
        warnings.warn(
            f"No dataset held {', '.join(missed[:10])}; check against the review_id column. These "
            "ids are kept out from now on all the same.",
            stacklevel=1,
        )
    if shared := [it for it in ids if len(names[it]) > 1]:
        warnings.warn(
            f"The id {shared[0]} was removed from {' and '.join(names[shared[0]])}, where it may "
            "have named different reviews. --name limits this command to one dataset.",
            stacklevel=1,
        )
    removed = {name: len(reviews) for name, reviews in held.items()}
    return {"forgotten": ids, "name": args.name, "removed": removed, "hits": hits}


def show(result: dict[str, Any], console: Console) -> None:
    if rows := [
        [
            hit["name"],
            hit["review_id"],
            hit["source"],
            f"{hit['date']:%Y-%m-%d}" if hit["date"] else "-",
        ]
        for hit in result["hits"]
    ]:
        print_table(console, "Reviews removed", ["dataset", "id", "file", "date"], rows)
    removed = ", ".join(f"{count} from {name}" for name, count in result["removed"].items())
    facts = {
        "Forgotten": ", ".join(result["forgotten"]),
        "Removed": removed or None,
        "Not ours": "your exports, and outputs written elsewhere, are left as they are",
    }
    _showing.print_facts(console, facts)
