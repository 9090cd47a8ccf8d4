"""The one folder that holds all state, and the locks that let several processes share it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, ReadWriteLock, Timeout

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.watching import tell

FORMAT_VERSION = 1
DEFAULT_MODEL_NAME = "reviews"
REPORTS_PATH, REPORTS_VARIABLE = "/reports", "ABSA_REPORTS_URL"
"""Where the workspace's own Prefect server has the reports; the variable tells a run."""

_PARTS = ("cache", "datasets", "demo", "mlflow", "prefect")


def default_root() -> Path:
    return Path(os.environ.get("ABSA_WORKSPACE") or "absa-workspace").expanduser().resolve()


def check_name(name: str) -> str:
    """A model's name is part of paths and of `models:/` addresses."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError(
            f"{name!r} cannot be a model's name. Use up to 64 letters, digits, '_', '-' and '.', "
            "and start with a letter or a digit."
        )
    return name


@dataclass(frozen=True, slots=True)
class Workspace:
    root: Path

    @classmethod
    def open(cls, root: Path | None = None, *, existing: bool = False) -> Self:
        """Open the workspace, and make it if it is new, unless it must be an `existing` one."""
        root = root or default_root()
        marker = root / "workspace.json"
        # `absa clean` empties folders with these names, so they must not be the user's own.
        taken = [part for part in _PARTS if (root / part).exists()]
        if not marker.is_file():
            if existing:
                raise InputError(f"There is no workspace at {root}. Name yours with --workspace.")
            if taken:
                raise InputError(
                    f"{root} is not a workspace, and already holds {taken[0]!r}. "
                    "Give --workspace a new or empty folder."
                )
            with atomic_file(marker) as partial:
                partial.write_text(json.dumps({"format_version": FORMAT_VERSION}))
        try:
            found = int(json.loads(marker.read_bytes())["format_version"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{marker} is damaged. Restore it from a backup.") from error
        if found > FORMAT_VERSION:
            raise InputError(
                f"The workspace {root} has format {found}, and this absa reads up to "
                f"{FORMAT_VERSION}. Upgrade absa."
            )
        return cls(root)

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def demo(self) -> Path:
        return self.root / "demo"

    @property
    def mlflow(self) -> Path:
        return self.root / "mlflow"

    @property
    def prefect(self) -> Path:
        return self.root / "prefect"

    @property
    def forgotten(self) -> Path:
        return self.root / "forgotten.json"

    @property
    def answers(self) -> Path:
        """Outside the cache, which `absa clean` empties, since they were paid for."""
        return self.root / "language-model-answers.sqlite"

    def dataset(self, name: str) -> Path:
        return self.root / "datasets" / check_name(name)

    def corrections(self, name: str) -> Path:
        return self.root / "corrections" / check_name(name)

    def alerts(self, name: str) -> Path:
        return self._file("alerts", f"{check_name(name)}.json")

    def served_report(self, key: str) -> Path:
        """A file that holds the path of a report, which `absa serve` then shows."""
        return self._file("reports", f"{key}.txt")

    def names(self, part: str) -> list[str]:
        """The models that have `datasets` or `corrections`."""
        return sorted(path.name for path in (self.root / part).glob("[!.]*") if path.is_dir())

    def log(self, name: str) -> Path:
        return self._file("logs", f"{name}.log")

    def lock(self, name: str) -> FileLock:
        """The system frees it when its process dies, so a kill leaves nothing locked."""
        return FileLock(self._file("locks", f"{name}.lock"))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Held by every run, so that nothing is deleted under it."""
        with self._use_lock().read_lock():
            yield

    @contextmanager
    def alone(self, *, wait: bool = True) -> Iterator[bool]:
        """Keep all runs out. Yields False if one is going on and `wait` is off."""
        with ExitStack() as stack:

            def acquired(seconds: float) -> bool:
                try:
                    stack.enter_context(self._use_lock().write_lock(timeout=seconds))
                except Timeout:
                    return False
                return True

            got = acquired(0)
            if wait and not got:
                tell("waiting for the runs in this workspace to end")
                # In short waits, since Ctrl-C does not interrupt one.
                while not (got := acquired(1)):
                    pass
            yield got

    def _use_lock(self) -> ReadWriteLock:
        return ReadWriteLock(self._file("locks", "in-use.lock"), is_singleton=False)

    def _file(self, part: str, name: str) -> Path:
        (self.root / part).mkdir(exist_ok=True)
        return self.root / part / name
