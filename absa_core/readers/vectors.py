"""Word vectors."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def read_vectors(
    path: str | Path, keep: set[str] | None = None
) -> tuple[list[str], NDArray[np.float32]]:
    data = Path(path).read_bytes()
    at = data.index(b"\n") + 1
    count, size = map(int, data[:at].split())
    words, rows = [], []
    for _ in range(count):
        end = data.index(b" ", at)
        word = data[at:end].decode().strip()
        if keep is None or word in keep:
            words.append(word)
            rows.append(np.frombuffer(data, "<f4", size, end + 1))
        at = end + 1 + 4 * size
    return words, np.array(rows, np.float32).reshape(-1, size)
