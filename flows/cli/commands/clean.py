"""Free the cache that no champion or challenger was made from."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rich.console import Console


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--all", action="store_true", help="free all of it; models and datasets stay whole"
    )


def run(args: Namespace) -> dict[str, Any]:
    from absa_pipeline.flows.servers.session import quietly
    from absa_pipeline.tasks.cache.entries import prune

    with quietly(args.workspace, existing=True) as workspace, workspace.alone():
        needed: set[str] = set()
        # --all opens no database, so it works on a disk that is full.
        if not args.all:
            from absa_pipeline.tasks.tracking.registry import Registry
            from absa_pipeline.tasks.tracking.store import open_store
            from absa_pipeline.tasks.workspace.upkeep import needed_cache

            with open_store(workspace) as store:
                needed = needed_cache(Registry(store))
        entries, size = prune(workspace.cache, needed)
    return {"entries": entries, "bytes": size}


def show(result: dict[str, Any], console: Console) -> None:
    console.print(f"Freed {result['bytes'] / 1e6:,.1f} MB in {result['entries']} cache entries.")
