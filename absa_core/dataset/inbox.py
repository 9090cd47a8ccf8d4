"""Which of the files in an inbox folder are exports, and are complete."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from absa_core.errors import InputError
from absa_core.readers.files import open_input
from absa_core.readers.labels.audit_sheet import is_audit_sheet
from absa_core.readers.options import ReadOptions
from absa_core.readers.paths import is_review_file
from absa_core.readers.sources import read_batches
from absa_core.readers.summary import FileSummary
from absa_core.storage.model_folder import MANIFEST, TOPICS, file_hash

# A workspace and a model folder, whose Parquet and JSON files are no exports.
_OUR_FOLDERS = (["workspace.json"], [MANIFEST, TOPICS])
_OUR_TABLES = ({"review_id", "model_version"}, {"sentence_start", "aspect", "sentiment_score"})
_SUMMED_BY = {"aspect", "theme", "status"}


@dataclass(frozen=True, slots=True)
class InboxRules:
    """With `unique_ids`, an id always means one review, in whichever file."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    unique_ids: bool = False

    def fingerprint(self) -> str:
        """Of what is set, so that an option of a later release makes no file be read again."""
        options = asdict(self.reading) | {"unique_ids": self.unique_ids}
        return json.dumps({name: it for name, it in options.items() if it}, sort_keys=True)


@dataclass(frozen=True, slots=True)
class InboxFile:
    """A file as it was when it was listed. `name` is relative to the inbox."""

    path: Path
    name: str
    size: int
    modified_ns: int
    touched_ns: int

    @classmethod
    def of(cls, path: Path, name: str) -> Self:
        stat = path.stat()
        # A copy can keep its source's modification time, but not its change time.
        return cls(path, name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)

    def digest(self) -> str:
        """Empty for a file that cannot be opened; reading it will say why."""
        try:
            return file_hash(self.path)
        except (FileNotFoundError, PermissionError):
            return ""

    def unchanged(self) -> bool:
        try:
            return self == InboxFile.of(self.path, self.name)
        except FileNotFoundError:
            return False


def list_exports(inbox: Path) -> list[InboxFile]:
    """Oldest first."""
    if not inbox.is_dir():
        raise InputError(f"The inbox {inbox} is not a folder. Make it, or name another.")
    exports = []
    for folder, inner, names in os.walk(inbox):
        if Path(folder) != inbox and any({*it} <= {*names} for it in _OUR_FOLDERS):
            inner.clear()
            continue
        inner[:] = [name for name in inner if not name.startswith(".")]
        for path in filter(is_review_file, (Path(folder, name) for name in names)):
            with suppress(FileNotFoundError):
                exports.append(InboxFile.of(path, path.relative_to(inbox).as_posix()))
    return sorted(exports, key=lambda export: (export.modified_ns, export.name))


def let_settle(exports: Sequence[InboxFile], seconds: float) -> None:
    """Wait until each file that is still `unchanged` has been left alone for `seconds`."""
    newest = max((export.touched_ns for export in exports), default=0) / 1e9
    time.sleep(min(max(newest + seconds - time.time(), 0), seconds))


def refuse_output(path: Path, options: ReadOptions) -> None:
    """Our own tables have ids and sentences, and would pass for edits of every review."""
    with (
        open_input(path, options.encoding) as file,
        closing(read_batches(file, options, FileSummary(str(path), format=""), [])) as batches,
    ):
        if (first := next(filter(len, batches), None)) is None:
            return
    columns = {*first.column_names}
    is_summary = (
        "reviews" in columns
        and columns & _SUMMED_BY
        and all(str(it).isdigit() for it in first["reviews"].to_pylist())
    )
    if is_summary or is_audit_sheet(columns) or any(it <= columns for it in _OUR_TABLES):
        raise InputError("It is an output of absa, not an export. Move it out of the inbox.")
