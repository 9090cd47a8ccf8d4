"""What the teachers hand to the students, and its Parquet form."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from absa_core.arrays import Floats, Ints, Ragged
from absa_core.storage.columns import read_columns, write_columns
from absa_core.teachers.labels import SoftLabels
from absa_core.text.vocabulary import Vocabulary

TASKS = ("aspect", "sentiment")


@dataclass(frozen=True, slots=True)
class Lessons:
    """Sentences in terms, with their soft labels for one task."""

    rows: Ragged
    labels: SoftLabels

    def take(self, rows: Ints) -> "Lessons":
        return Lessons(self.rows.take(rows), self.labels.take(rows))

    @classmethod
    def join(cls, *parts: "Lessons") -> "Lessons":
        rows = Ragged.join([part.rows for part in parts])
        return cls(rows, SoftLabels.join(*(part.labels for part in parts)))

    def write(self, folder: Path, task: str) -> None:
        write_columns(folder / f"{task}-terms.parquet", term=self.rows.values)
        write_columns(
            folder / f"{task}-labels.parquet",
            last=self.rows.bounds[1:],
            classes=self.labels.classes.astype(np.float32),
            presence=self.labels.presence.astype(np.float32),
        )

    @classmethod
    def read(cls, folder: Path, task: str) -> "Lessons":
        terms = read_columns(folder / f"{task}-terms.parquet")["term"]
        read = read_columns(folder / f"{task}-labels.parquet")
        rows = Ragged(terms, np.append(0, read["last"]))
        return cls(rows, SoftLabels(read["classes"], read["presence"]))


def write_vectors(folder: Path, vocabulary: Vocabulary, vectors: Floats) -> None:
    write_columns(folder / "vocabulary.parquet", term=vocabulary.terms, vector=vectors)


def read_vectors(folder: Path) -> tuple[Vocabulary, Floats]:
    read = read_columns(folder / "vocabulary.parquet")
    return Vocabulary(read["term"].tolist()), read["vector"].astype(np.float32)
