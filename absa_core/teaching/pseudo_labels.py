"""What the teachers hand to the students, and its Parquet form."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from absa_core.common.arrays import Ints, Ragged
from absa_core.common.soft_labels import SoftLabels
from absa_core.storage.columns import read_columns, write_columns

TASKS = ("aspect", "sentiment")


@dataclass(frozen=True, slots=True)
class PseudoLabels:
    """Sentences in terms, with their soft labels for one task."""

    rows: Ragged
    labels: SoftLabels

    def take(self, rows: Ints) -> "PseudoLabels":
        return PseudoLabels(self.rows.take(rows), self.labels.take(rows))

    @classmethod
    def join(cls, *parts: "PseudoLabels") -> "PseudoLabels":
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
    def read(cls, folder: Path, task: str) -> "PseudoLabels":
        terms = read_columns(folder / f"{task}-terms.parquet")["term"]
        read = read_columns(folder / f"{task}-labels.parquet")
        rows = Ragged(terms, np.append(0, read["last"]))
        return cls(rows, SoftLabels(read["classes"], read["presence"]))
