"""The files that MLflow leaves behind when a version is deleted."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from absa_pipeline.tasks.tracking.store import Store


def delete_orphans(store: Store) -> tuple[int, int]:
    """Delete the workspace's logged models that no version uses; return how many and their bytes.

    The caller must be alone in the workspace: a model is logged before it becomes a version.
    """
    client = store.client
    used = {
        client.get_model_version_download_uri(it.name, it.version)
        for it in _all(client.search_model_versions)
    }
    ours = [it.experiment_id for it in _all(client.search_experiments) if it.name[:5] == "absa-"]
    models = size = 0
    for logged in list(_all(partial(client.search_logged_models, ours))) if ours else ():
        place = logged.artifact_location
        if place.startswith(f"{store.own_artifacts}/") and place not in used:
            folder = Path(unquote(urlsplit(place).path))
            models += 1
            size += sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
            if folder.exists():
                shutil.rmtree(folder)
            client.delete_logged_model(logged.model_id)
    return models, size


def _all(search: Callable[..., Any]) -> Iterator[Any]:
    page = search()
    yield from page
    while page.token:
        page = search(page_token=page.token)
        yield from page
