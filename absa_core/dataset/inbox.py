"""Which of the files in an inbox folder are complete."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from absa_core.errors import InputError
from absa_core.readers.paths import is_review_file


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
    for path in inbox.rglob("*"):
        name = path.relative_to(inbox)
        if is_review_file(path) and not any(part.startswith(".") for part in name.parts):
            try:
                exports.append(InboxFile.of(path, name.as_posix()))
            except FileNotFoundError:
                continue
    return sorted(exports, key=lambda export: (export.modified_ns, export.name))


def let_settle(exports: Sequence[InboxFile], seconds: float) -> None:
    """Wait until each file that is still `unchanged` has been left alone for `seconds`."""
    newest = max((export.touched_ns for export in exports), default=0) / 1e9
    time.sleep(min(max(newest + seconds - time.time(), 0), seconds))
