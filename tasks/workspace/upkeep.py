"""Deleting from a workspace. The caller must be alone in it."""

import json
import shutil
from collections.abc import Sequence

import pyarrow.parquet as pq

from absa_core.audit.corrections import Corrections
from absa_core.dataset.tables import Dataset
from absa_core.teaching.language_model.answers import Answers
from absa_pipeline.tasks.cache.entries import prune
from absa_pipeline.tasks.tracking.registry import Registry
from absa_pipeline.tasks.workspace.forgotten import add_forgotten, read_forgotten
from absa_pipeline.tasks.workspace.layout import Workspace


def needed_cache(registry: Registry) -> set[str]:
    """The entries of the champions and challengers: what makes their retraining quick."""
    return {
        key
        for name in registry.names()
        for version in registry.versions(name)
        if version.aliases
        for key in (version.cache_key, *json.loads(version.tags.get("stages", "[]")))
    }


def forget(workspace: Workspace, ids: Sequence[str]) -> dict[str, int]:
    """Remove reviews from everything in the workspace. Return how many each dataset held."""
    add_forgotten(workspace, ids)
    # All of them, so that this also completes a `forget` that was killed.
    ids = read_forgotten(workspace)
    # Stages keep reviews in many forms, most of them without ids.
    prune(workspace.cache)
    Answers(workspace.answers).forget(ids)
    demo = workspace.demo / "opinions.parquet"
    if demo.exists() and pq.read_table(demo, filters=[("review_id", "in", ids)]).num_rows:
        shutil.rmtree(workspace.demo)
    datasets = {name: Dataset(workspace.dataset(name)) for name in workspace.names("datasets")}
    texts = [text for dataset in datasets.values() for text in dataset.archive.texts(ids)]
    for name in workspace.names("corrections"):
        Corrections(workspace.corrections(name)).forget(ids, texts)
    removed = {}
    for name, dataset in datasets.items():
        removed[name] = dataset.archive.remove(ids)
        if edition := dataset.edition():
            dataset.publish(edition, Corrections(workspace.corrections(name)))
        dataset.sweep(keep_previous=False)
    return removed
