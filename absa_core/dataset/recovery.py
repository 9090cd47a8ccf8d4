"""Open a dataset's history: check its files, and rebuild those that are damaged or missing.

The archive, the history and the published tables each hold the reviews, so one makes good another.
"""

import json
import warnings
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.dataset import copies
from absa_core.dataset.copies import EXPORT, EXPORTED, SERIES
from absa_core.dataset.files import checksum, is_whole, read
from absa_core.dataset.history import LEDGER, Export, History
from absa_core.dataset.inbox import InboxRules
from absa_core.dataset.tables import Dataset


def open_history(dataset: Dataset) -> History:
    dataset.folder.mkdir(parents=True, exist_ok=True)
    history = History.load(dataset.folder) or _without_ledger(dataset)
    for block, known in history.blocks.items():
        file = history.archive.folder / block
        intact = known == checksum(file)
        for export in history.exports:
            if block in export.pieces and not _is_intact(history, export, block):
                _replace_piece(history, export, block, read(file) if intact else None)
        if not intact:
            history.blocks[block] = None
            if known:
                _warn(f"{file} was damaged or missing, and was rebuilt from the kept exports.")
    history.finish()
    return history


def _is_intact(history: History, export: Export, block: str) -> bool:
    piece = history.home(export) / block
    if export.pieces[block] is None and is_whole(piece):
        export.pieces[block] = checksum(piece)
    return export.pieces[block] == checksum(piece)


def _replace_piece(history: History, export: Export, block: str, stored: pa.Table | None) -> None:
    if stored is None:
        published = Dataset(history.folder).published(block)
        its = published.filter(pc.field("source") == PurePosixPath(export.name).name)
        saved = _as_copies(its, export)
    else:
        saved = copies.of_export(stored, export.number)
    history.write_piece(export, block, saved)
    export.options = ""
    _warn(
        f"{history.home(export) / block} was damaged or missing. {len(saved):,} of its reviews "
        f"were saved; any others come back if {export.name} is in the inbox."
    )


def _without_ledger(dataset: Dataset) -> History:
    """Start a history from whatever there is: nothing, a first release's dataset, or the pieces."""
    history, digests = History(dataset.folder), _first_ledger(dataset.folder / LEDGER)
    blocks = {it.name for it in history.archive.blocks()} | dataset.published_blocks()
    if digests is None:
        _find_exports(history)
        if blocks or history.exports:
            _warn(f"{dataset.folder / LEDGER} was damaged or missing. The inbox is read again.")
    adopted: dict[tuple[str, int], Export] = {}
    whole = True
    for block in sorted(blocks):
        file = history.archive.folder / block
        if is_whole(file):
            stored = read(file)
        else:
            stored, whole = dataset.published(block), False
            stored = stored.append_column(EXPORTED, copies.constant(0, len(stored)))
            _warn(f"{file} was damaged or missing. {len(stored):,} of its reviews were saved.")
        if history.exports:
            stored = stored.filter(~copies.among(stored, history.rebuilt(block)["row"].to_numpy()))
        for name, time in sorted(
            {*zip(*stored.select(["source", EXPORTED]).to_pydict().values(), strict=True)}
        ):
            if (name, time) not in adopted:
                adopted[name, time] = history.new_export(name, time)
            its = stored.filter((pc.field("source") == name) & (pc.field(EXPORTED) == time))
            if "input_model_version" in its.column_names and its["input_model_version"][0].is_valid:
                _warn(f"{name} is an output of absa. Take it back with `absa withdraw {name}`.")
            history.write_piece(adopted[name, time], block, _as_copies(its, adopted[name, time]))
    exports = sorted(adopted.values(), key=lambda it: it.exported_ns)
    exports += _link(history, exports, digests or {})
    for export in exports:
        # That release did not note the options, so any that are set count as changed.
        export.adopted, export.options = True, InboxRules().fingerprint() if whole else ""
    history.exports += exports
    history.blocks = dict.fromkeys([*blocks, *(b for it in history.exports for b in it.pieces)])
    history.save()
    return history


def _first_ledger(file: Path) -> dict[str, str] | None:
    try:
        return dict(json.loads(file.read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _find_exports(history: History) -> None:
    for home in sorted(history.folder.glob("exports/[0-9]*")):
        export = Export(int(home.name), "", 0)
        for piece in sorted(home.glob("block-*.parquet")):
            if is_whole(piece) and pq.read_metadata(piece).num_rows:
                stored = read(piece)
                export.name, export.exported_ns = (
                    stored[it][0].as_py() for it in ("source", EXPORTED)
                )
                history.write_piece(export, piece.name, stored)
        history.exports += [export] if export.pieces else []
        history.next_number = export.number + 1


def _link(history: History, exports: list[Export], digests: dict[str, str]) -> list[Export]:
    """Give the exports their files' digests. Return exports for files that left no review."""
    latest = {export.name: export for export in exports}
    before_all = min((export.exported_ns for export in exports), default=0) - 1
    empty: list[Export] = []
    for name, digest in reversed(digests.items()):
        if not (export := latest.pop(PurePosixPath(name).name, None)):
            empty.append(export := history.new_export(name, before_all - len(empty)))
        export.name, export.digest = name, digest
    return empty


def _as_copies(reviews: pa.Table, export: Export) -> pa.Table:
    own = copies.keys_of(reviews)
    numbers = {SERIES: export.number, EXPORT: export.number, EXPORTED: export.exported_ns}
    for name, number in numbers.items():
        own = own.append_column(name, copies.constant(number, len(own)))
    return copies.as_copies(reviews, own)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
