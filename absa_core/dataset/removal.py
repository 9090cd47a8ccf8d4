"""Take things out of the history: a file that was a mistake, or reviews that must be forgotten."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.dataset.copies import (
    COPIES,
    DUPLICATE_KEY,
    ID,
    TEXT_HASH,
    WORDS,
    WRITTEN_DAY,
    among,
)
from absa_core.dataset.files import read
from absa_core.dataset.history import Export, History
from absa_core.errors import InputError
from absa_core.readers.reviews.identity import UNDATED, combine, made_ids

_NAMES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The reviews that only the file had, and those that got an earlier text back."""

    removed: int
    restored: int


def find_export(history: History, name: str, digest: str) -> Export:
    """The latest of this name, or else of this content."""
    named = [it for it in history.exports if it.name == name]
    if found := named or [it for it in history.exports if digest and it.digest == digest]:
        return found[-1]
    latest = [*dict.fromkeys(it.name for it in reversed(history.exports))][:_NAMES_SHOWN]
    raise InputError(
        f"The dataset {history.folder.name} has no file {name!r}. Give its name within the inbox. "
        f"The latest are: {', '.join(latest) or 'none'}."
    )


def withdraw(history: History, export: Export) -> Withdrawn:
    before = history.archive.index(["row", TEXT_HASH])
    history.withdrawn += [export.digest] if export.digest else []
    for other in history.exports:
        # What this one replaced before there was a history is only in the inbox.
        if export.adopted and other.adopted:
            other.options = ""
    history.change(remove=export)
    after = history.archive.index(["row", TEXT_HASH])
    texts = before[TEXT_HASH].take(pc.index_in(after["row"], before["row"]))
    restored = pc.sum(pc.not_equal(texts, after[TEXT_HASH]), min_count=0).as_py()
    return Withdrawn(len(before) - len(after), restored)


def every_copy(history: History, ids: Collection[str]) -> pa.Table:
    """Of the reviews that have, or once had, one of these ids. The oldest export's come first."""
    wanted = pc.field("review_id").isin(pa.array(ids, pa.string()))
    named = (history.copies(it, ["row", "review_id"]).filter(wanted) for it in history.exports)
    rows = np.array([row for table in named for row in table["row"].to_pylist()], np.int64)
    found = [COPIES.empty_table()]
    for export in sorted(history.exports, key=lambda it: it.exported_ns):
        for piece in (history.home(export) / block for block in export.pieces):
            if (its := among(read(piece, ["row"]), rows)).any():
                found.append(read(piece, COPIES.names).filter(its))
    return pa.concat_tables(found)


def other_ids(history: History, found: pa.Table) -> set[str]:
    """The ids that these reviews could come back under, in a file with other ids or none."""
    index = history.archive.index(["row", WORDS])
    others = index[WORDS].to_numpy()[~among(index, found["row"].to_numpy())]
    words, days = found[WORDS].to_numpy(), found[WRITTEN_DAY].to_numpy()
    # Only where the text and the day are those of no one else.
    telling = (found[DUPLICATE_KEY].is_valid().to_numpy() | (days != UNDATED)) & ~np.isin(
        words, others
    )
    made = made_ids(np.unique(combine(words[telling], days[telling])))
    return {*found[ID].to_pylist(), *found["review_id"].to_pylist(), *made.to_pylist()}


def remove(history: History, found: pa.Table) -> None:
    rows = found["row"].to_numpy()
    if len(rows):
        history.drop(history.exports, lambda piece: among(piece, rows))
