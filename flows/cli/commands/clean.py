"""Free the cache that no champion or challenger was made from, and deleted versions' files."""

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
        from absa_pipeline.tasks.tracking.orphans import delete_orphans
        from absa_pipeline.tasks.tracking.registry import Registry
        from absa_pipeline.tasks.tracking.store import open_store
        from absa_pipeline.tasks.workspace.upkeep import needed_cache

        # Before any database is opened, so that it works on a disk that is full.
        entries, size = prune(workspace.cache) if args.all else (0, 0)
        with open_store(workspace) as store:
            if not args.all:
                entries, size = prune(workspace.cache, needed_cache(Registry(store)))
            models, model_size = delete_orphans(store)
    return {"entries": entries, "deleted_models": models, "bytes": size + model_size}


def show(result: dict[str, Any], console: Console) -> None:
    models = f" and {count} deleted versions" if (count := result["deleted_models"]) else ""
    console.print(
        f"Freed {result['bytes'] / 1e6:,.1f} MB in {result['entries']} cache entries{models}."
    )
