"""Deleting from a workspace. Except to `withdraw`, the caller must be alone in it."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow.parquet as pq

from absa_core.audit.corrections import Corrections
from absa_core.dataset import removal
from absa_core.dataset.copies import newest
from absa_core.dataset.recovery import open_history
from absa_core.dataset.tables import Dataset
from absa_core.errors import InputError
from absa_core.storage.model_folder import file_hash
from absa_core.teaching.language_model.answers import Answers
from absa_pipeline.tasks.cache.entries import prune
from absa_pipeline.tasks.workspace.forgotten import ASKED, OTHER, add_forgotten, read_forgotten
from absa_pipeline.tasks.workspace.layout import Workspace

if TYPE_CHECKING:
    from absa_pipeline.tasks.tracking.registry import Registry


def needed_cache(registry: "Registry") -> set[str]:
    """The entries of the champions and challengers: what makes their retraining quick."""
    return {
        key
        for name in registry.names()
        for version in registry.versions(name)
        if version.aliases
        for key in (version.cache_key, *json.loads(version.tags.get("stages", "[]")))
    }


def forget(
    workspace: Workspace, ids: Sequence[str], name: str | None = None
) -> dict[str, list[dict[str, Any]]]:
    """Remove reviews from all in the workspace, or from what is kept under one model's `name`.

    Return the `review_id`, `source` and `date` of those that each dataset held.
    """
    if name:
        _check_known(name, {*workspace.names("datasets"), *workspace.names("corrections")})
    add_forgotten(workspace, name, ASKED, ids)
    # Stages keep reviews in many forms, most of them without ids.
    prune(workspace.cache)
    demo, everywhere = workspace.demo / "opinions.parquet", read_forgotten(workspace, None, [ASKED])
    if demo.exists() and {*pq.read_table(demo)["review_id"].to_pylist()} & {*everywhere}:
        shutil.rmtree(workspace.demo)

    def names(part: str) -> list[str]:
        return [it for it in workspace.names(part) if name in (None, it)]

    # All that were ever asked for, so that this also completes a `forget` that was killed.
    asked = {
        it: read_forgotten(workspace, it, [ASKED])
        for it in {*names("datasets"), *names("corrections")}
    }
    histories = {it: open_history(Dataset(workspace.dataset(it))) for it in names("datasets")}
    found = {it: removal.every_copy(history, asked[it]) for it, history in histories.items()}
    texts = {text for copies in found.values() for text in copies["text"].drop_null().to_pylist()}
    for it in names("corrections"):
        Corrections(workspace.corrections(it)).forget(asked[it], texts)
    # Answers are shared by the datasets. One that is dropped in error is only asked for again.
    held = {id_ for copies in found.values() for id_ in copies["review_id"].to_pylist()}
    Answers(workspace.answers).forget({*ids, *everywhere, *held})
    for it, history in histories.items():
        # Ids mean other reviews in other datasets, so these stay with their own.
        add_forgotten(workspace, it, OTHER, removal.other_ids(history, found[it]))
        removal.remove(history, found[it])
        Dataset(history.folder).expect_fewer(len(newest([found[it]])))
        _republish(workspace, it)
    shown = ["review_id", "source", "date"]
    return {it: newest([copies]).select(shown).to_pylist() for it, copies in found.items()}


def _republish(workspace: Workspace, name: str) -> None:
    dataset = Dataset(workspace.dataset(name))
    if edition := dataset.edition():
        dataset.findings(edition.provenance["model_version"]).check()
        dataset.publish(edition, Corrections(workspace.corrections(name)))
    elif dataset.current.is_symlink():
        dataset.current.unlink()  # Tables that cannot be written again must not keep the reviews.
    dataset.sweep(keep_previous=False)


def withdraw(workspace: Workspace, name: str, inbox: Path, file: str) -> dict[str, Any]:
    """Take the latest version of a file out of a dataset. `file` may also be a path to it."""
    _check_known(name, {*workspace.names("datasets")})
    typed = Path(file).expanduser().resolve()
    if typed.is_relative_to(inbox.resolve()):
        file = typed.relative_to(inbox.resolve()).as_posix()
    with workspace.in_use(), workspace.lock(f"dataset-{name}"):
        history = open_history(dataset := Dataset(workspace.dataset(name)))
        path = inbox / file
        export = removal.find_export(history, file, file_hash(path) if path.is_file() else "")
        withdrawn = removal.withdraw(history, export)
        dataset.expect_fewer(withdrawn.removed)
        return {"file": export.name, **asdict(withdrawn)}


def _check_known(name: str, known: set[str]) -> None:
    if name not in known:
        raise InputError(
            f"The workspace has no dataset {name!r}. It has: {', '.join(sorted(known)) or 'none'}."
        )
