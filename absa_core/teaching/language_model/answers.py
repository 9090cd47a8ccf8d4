"""What the language model answered, kept so that no sentence is paid for twice.

It holds no text: a hash of the question, the id of the review, and labels with their offsets.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from absa_core.errors import InputError

ANSWERS_FILE = Path("language-model-answers.sqlite")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Opinion:
    """A span is `(0, 0)` if there is none, and None if what was quoted is not in the sentence."""

    aspect: str
    sentiment: str
    target: Span | None
    words: Span | None


@dataclass(frozen=True, slots=True)
class Answers:
    """An SQLite file, which need not exist. Threads and processes may share it."""

    path: Path

    def read(self, keys: Collection[str]) -> dict[str, list[Opinion]]:
        with self._open() as database:
            rows = database.execute("SELECT key, opinions FROM answers")
            return {key: _opinions(stored) for key, stored in rows if key in keys}

    def count(self) -> int:
        with self._open() as database:
            return int(database.execute("SELECT count(*) FROM answers").fetchone()[0])

    def keep(self, key: str, review_id: str, opinions: list[Opinion]) -> None:
        stored = json.dumps([astuple(it) for it in opinions])
        with self._open() as database:
            database.execute("REPLACE INTO answers VALUES (?, ?, ?)", (key, review_id, stored))

    def forget(self, review_ids: Collection[str]) -> None:
        if self.path.exists():
            with self._open() as database:
                database.execute(
                    "DELETE FROM answers WHERE review_id IN (SELECT value FROM json_each(?))",
                    (json.dumps(list(review_ids)),),
                )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                # Else a deleted row stays in the file until its page is used again.
                database.execute("PRAGMA secure_delete = ON")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, review_id, opinions)"
                )
                yield database
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot use {self.path}: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self.path} is damaged: {error}. Restore it, or delete it, and the language "
                "model is asked again."
            ) from error


def _opinions(stored: str) -> list[Opinion]:
    return [
        Opinion(aspect, sentiment, *((it[0], it[1]) if it else None for it in spans))
        for aspect, sentiment, *spans in json.loads(stored)
    ]
