"""A vocabulary with its vectors, as stages and model folders store it."""

from pathlib import Path

import numpy as np

from absa_core.common.arrays import Floats
from absa_core.storage.columns import read_columns, write_columns
from absa_core.text.vocabulary import Vocabulary


def write_vectors(folder: Path, vocabulary: Vocabulary, vectors: Floats) -> None:
    write_columns(folder / "vocabulary.parquet", term=vocabulary.terms, vector=vectors)


def read_vectors(folder: Path) -> tuple[Vocabulary, Floats]:
    read = read_columns(folder / "vocabulary.parquet")
    return Vocabulary(read["term"].tolist()), read["vector"].astype(np.float32)
