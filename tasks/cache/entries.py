"""The folders that stages fill, each with a receipt that is written last and proves it whole."""

import json
import shutil
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.cache.fingerprint import digest_of


@dataclass(frozen=True, slots=True)
class Entry:
    """`cache/<stage>-<hash>/` holds `out/`, its receipt, its lock and Prefect's record of it."""

    home: Path

    @property
    def out(self) -> Path:
        return self.home / "out"

    @property
    def _receipt(self) -> Path:
        return self.home / "receipt.json"

    def receipt(self) -> dict[str, Any] | None:
        """What `fill` noted, unless a file has since been deleted, added or changed."""
        try:
            receipt: dict[str, Any] = json.loads(self._receipt.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        if not self.out.is_dir() or receipt["digest"] != digest_of(self.out):
            return None
        self._receipt.touch()
        return receipt

    def fill(self, work: Callable[[Path], dict[str, Any]]) -> dict[str, Any] | None:
        """Have `work` fill `out`, and return its notes; None if another process got there first."""
        self.home.mkdir(parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
            if self.receipt() is not None:
                return None
            self._receipt.unlink(missing_ok=True)
            shutil.rmtree(self.out, ignore_errors=True)
            self.out.mkdir()
            try:
                notes = work(self.out)
                with atomic_file(self._receipt) as partial:
                    partial.write_text(json.dumps({**notes, "digest": digest_of(self.out)}))
            except BaseException:
                # On a full disk, the space is what lets the failure be recorded.
                shutil.rmtree(self.out, ignore_errors=True)
                raise
            return notes

    def idle_seconds(self) -> float:
        """The time since the last hit; an entry that was never finished has no use."""
        return time.time() - (self._receipt.stat().st_mtime if self._receipt.exists() else 0)


def prune(cache: Path, keep: Collection[str] = (), idle_seconds: float = 0) -> tuple[int, int]:
    """Delete the entries not named in `keep`, and return how many and their bytes.

    The caller must be alone in the workspace.
    """
    entries = size = 0
    for home in cache.glob("*/"):
        if home.name not in keep and (
            not idle_seconds or Entry(home).idle_seconds() > idle_seconds
        ):
            entries += 1
            size += sum(file.stat().st_size for file in home.rglob("*") if file.is_file())
            shutil.rmtree(home)
    return entries, size
