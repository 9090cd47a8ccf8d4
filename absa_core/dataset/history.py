"""Every export that was taken in, from which the archive can always be made again.

`exports/NUMBER/` holds an export's copies, in a piece for each block that they fall in.
`exports.json` lists the exports, with the checksum of each piece and block. Writing it is what
makes a change happen. A checksum is null while its file is being written, so that after a kill
the next run finishes the work, and does not take it for damage.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from absa_core.dataset.archive import Archive
from absa_core.dataset.copies import COPIES, EXPORT, among, newest
from absa_core.dataset.files import checksum, read, write
from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file

FORMAT_VERSION = 2
LEDGER = "exports.json"

Checksums = dict[str, str | None]


@dataclass(slots=True)
class Export:
    """One reading of a file, whose `name` is relative to the inbox.

    A file with this `digest` is read again unless the `options` are the same. An `adopted` export
    is what the archive held of a file before there was a history, and may be only part of it.
    """

    number: int
    name: str
    exported_ns: int
    digest: str = ""
    options: str = ""
    adopted: bool = False
    pieces: Checksums = field(default_factory=dict)


@dataclass(slots=True)
class History:
    """`folder` is the dataset's. `withdrawn` has the digests of files that must not be read."""

    folder: Path
    exports: list[Export] = field(default_factory=list)
    blocks: Checksums = field(default_factory=dict)
    withdrawn: list[str] = field(default_factory=list)
    next_number: int = 1
    next_row: int = 0

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """None unless the ledger is there, whole and of today's format."""
        try:
            state = json.loads((folder / LEDGER).read_bytes())
            if (version := state.pop("format_version")) == FORMAT_VERSION:
                return cls(folder, [Export(**it) for it in state.pop("exports")], **state)
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None
        if version != 1:
            raise InputError(f"The dataset {folder} was written by a newer absa. Upgrade.")
        return None

    def save(self) -> None:
        state = {"format_version": FORMAT_VERSION, **asdict(self)}
        del state["folder"]
        with atomic_file(self.folder / LEDGER) as partial:
            partial.write_text(json.dumps(state))

    @property
    def archive(self) -> Archive:
        return Archive(self.folder / "archive")

    def home(self, export: Export) -> Path:
        return self.folder / "exports" / f"{export.number:08d}"

    def new_export(self, name: str, exported_ns: int) -> Export:
        export = Export(self.next_number, name, exported_ns)
        self.next_number += 1
        shutil.rmtree(self.home(export), ignore_errors=True)
        return export

    def write_piece(self, export: Export, block: str, copies: pa.Table) -> None:
        write(copies, self.home(export) / block)
        export.pieces[block] = checksum(self.home(export) / block)
        self.next_row = max(self.next_row, copies["row"].to_numpy().max(initial=-1).item() + 1)

    def copies(self, export: Export, columns: list[str]) -> pa.Table:
        pieces = (read(self.home(export) / block, columns) for block in export.pieces)
        return pa.concat_tables([COPIES.empty_table().select(columns), *pieces])

    def change(self, add: Export | None = None, remove: Export | None = None) -> None:
        """Bring in an export whose pieces are written, take one out, or both in one step."""
        self.exports = [it for it in self.exports if it is not remove] + ([add] if add else [])
        touched = sorted({block for it in (add, remove) if it for block in it.pieces})
        existing = {block for block, known in self.blocks.items() if known}
        self.blocks |= dict.fromkeys(touched)
        self.save()
        for block in touched:
            if block in existing:
                added = [read(self.home(add) / block)] if add and block in add.pieces else []
                self._write_block(block, newest([self.without(remove, block), *added]))
        self.finish()

    def drop(
        self, exports: Sequence[Export], unwanted: Callable[[pa.Table], NDArray[np.bool_]]
    ) -> None:
        """Delete copies for good. `unwanted` marks those of a piece."""
        hit = [
            (export, block)
            for export in exports
            for block in export.pieces
            if unwanted(read(self.home(export) / block)).any()
        ]
        if not hit:
            return
        for export, block in hit:
            export.pieces[block] = self.blocks[block] = None
        self.save()
        for export, block in hit:
            copies = read(self.home(export) / block)
            self.write_piece(export, block, copies.filter(~unwanted(copies)))
        self.finish()

    def without(self, export: Export | None, block: str) -> pa.Table:
        """The block as it would be if the export had never come."""
        stored = read(self.archive.folder / block)
        if export is None or block not in export.pieces:
            return stored
        its = stored[EXPORT].to_numpy() == export.number
        others = [it for it in self.exports if it is not export and block in it.pieces]
        earlier = self._newest(block, others, stored["row"].to_numpy()[its])
        stored = newest([stored.filter(~its), earlier])
        unused = {it for it in stored.column_names if stored[it].null_count == len(stored)}
        unused -= {*COPIES.names}
        for other in others:
            unused -= {*pq.read_schema(self.home(other) / block).names} if unused else set()
        return stored.drop_columns(sorted(unused))

    def finish(self) -> None:
        """Make the blocks that have no checksum from their pieces, and delete unlisted files."""
        for block in [block for block, known in self.blocks.items() if known is None]:
            self._write_block(block, self.rebuilt(block))
        self.save()
        listed = {self.home(export) for export in self.exports}
        for folder in {*self.folder.glob("exports/*")} - listed:
            shutil.rmtree(folder, ignore_errors=True)

    def rebuilt(self, block: str) -> pa.Table:
        exports = [it for it in self.exports if block in it.pieces]
        rows = np.zeros(0, np.int64)
        for export in exports:
            rows = np.union1d(rows, read(self.home(export) / block, ["row"])["row"].to_numpy())
        return self._newest(block, exports, rows)

    def _newest(self, block: str, exports: Iterable[Export], rows: NDArray[np.int64]) -> pa.Table:
        found = []
        for export in sorted(exports, key=lambda it: (-it.exported_ns, -it.number)):
            if not len(rows):
                break
            piece = self.home(export) / block
            if (wanted := among(read(piece, ["row"]), rows)).any():
                found.append(read(piece).filter(wanted))
                rows = np.setdiff1d(rows, found[-1]["row"].to_numpy())
        # Oldest first, which is the order that the exports' own columns came in.
        return newest([COPIES.empty_table(), *reversed(found)])

    def _write_block(self, block: str, copies: pa.Table) -> None:
        write(copies, self.archive.folder / block)
        self.blocks[block] = checksum(self.archive.folder / block)
