"""Word vectors: GloVe's text format, and word2vec's text and binary ones.

gensim's reader holds every vector in memory, and fails on GloVe's words with spaces in them, on
tabs and on a blank last line.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.files import InputFile, open_input
from absa_core.readers.formats.lines import numbered_lines
from absa_core.storage.cell_text import storable

_MAX_WORD_BYTES = 1_000
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?(?i:nan|inf)", re.ASCII)
# Unlike `split`, this leaves a no-break space in its word.
_PART = re.compile(r"\S+", re.ASCII)

_Entry = tuple[str, str | bytes]
"""A word, and its values as stored."""


def read_vectors(
    path: str | Path, keep: set[str] | None = None
) -> tuple[list[str], NDArray[np.float32]]:
    """Return the words and a row for each. Of a word that is there twice, the first counts.

    With `keep`, only those words are returned, and one that the file has only with capitals
    (`Paris` for `paris`) gets that vector.
    """
    with open_input(path, "utf-8") as file:
        count, size, binary = _layout(file)
        entries = _binary(file, size) if binary else _text(file, size, header=count is not None)
        exact: dict[str, NDArray[np.float32]] = {}
        folded: dict[str, NDArray[np.float32]] = {}
        number = 0
        for number, (word, values) in enumerate(entries, 1):
            found, word = (exact, word) if keep is None or word in keep else (folded, word.lower())
            if word not in found and (keep is None or word in keep):
                found[word] = _vector(file, number, word, values)
    if count is not None and number != count:
        raise _broken(file, f"its header promises {count:,} vectors, but it has {number:,}")
    vectors = folded | exact
    return list(vectors), np.array(list(vectors.values()), np.float32).reshape(-1, size)


def _layout(file: InputFile) -> tuple[int | None, int, bool]:
    """The number of vectors if a header states it, their size, and whether they are binary."""
    lines = (_PART.findall(line) for _, line in numbered_lines(file))
    first, second = next(lines, []), next(lines, [])
    count = None
    if len(first) == 2 and all(re.fullmatch("[0-9]{1,18}", part) for part in first):
        count, size = map(int, first)
        binary = len(second) < 2 or not all(map(_NUMBER.fullmatch, second[1:][-size:]))
        binary = binary or (len(second) <= size and file.suffix == ".bin")
    else:
        size, binary = 0, False
        while size + 1 < len(first) and _NUMBER.fullmatch(first[-size - 1]):
            size += 1
    if size > limits.MAX_VECTOR_DIMENSIONS:
        raise InputError(
            f"The vectors of {file} have {size:,} dimensions, over the limit of "
            f"{limits.MAX_VECTOR_DIMENSIONS:,}. Use smaller ones."
        )
    if size < 2 or count == 0:
        raise _broken(file, "it does not start with a word and its numbers")
    return count, size, binary


def _text(file: InputFile, size: int, *, header: bool) -> Iterator[_Entry]:
    lines = (line for _, line in islice(numbered_lines(file), 1 if header else 0, None))
    for number, line in enumerate(lines, 1):
        word, _, values = line.replace("\t", " ").rstrip().partition(" ")
        # Counting is far quicker than splitting, and most lines of a large file are not kept.
        if values.count(" ") != size - 1:
            parts = _PART.findall(line)
            # Some of GloVe's words have spaces in them, but none ends in a number.
            if len(parts) <= size or (
                len(parts) > size + 1 and _NUMBER.fullmatch(parts[-size - 1])
            ):
                raise _broken(file, f"vector {number:,} has {len(parts) - 1} values, not {size}")
            word, values = " ".join(parts[:-size]), " ".join(parts[-size:])
        yield storable(word), values


def _binary(file: InputFile, size: int) -> Iterator[_Entry]:
    data, at, number = b"", 0, 0
    with file.path.open("rb") as stream:
        stream.readline()
        for block in chain(iter(lambda: stream.read(limits.MIB), b""), [b""]):
            data, at = data[at:] + block, 0
            while 0 <= (space := data.find(b" ", at, at + _MAX_WORD_BYTES)) < len(data) - 4 * size:
                word, at = data[at:space].lstrip(b"\n"), space + 1 + 4 * size
                number += 1
                yield word.decode(errors="replace"), data[space + 1 : at]
            if len(data) - at > _MAX_WORD_BYTES + 4 * size or (not block and data[at:].strip()):
                raise _broken(file, f"it is cut off or damaged after {number:,} vectors")


def _vector(file: InputFile, number: int, word: str, values: str | bytes) -> NDArray[np.float32]:
    with suppress(ValueError), np.errstate(over="ignore"):
        if isinstance(values, bytes):
            vector = np.frombuffer(values, "<f4")
        else:
            vector = np.array(values.split(" "), np.float32)
        if np.isfinite(vector).all():
            return vector
    raise _broken(
        file, f"vector {number:,} ({word[:40]!r}) has a value that is not a finite number"
    )


def _broken(file: InputFile, fault: str) -> InputError:
    return InputError(
        f"Cannot read word vectors from {file}: {fault}. Give a whole file in GloVe's text format, "
        "or in word2vec's text or binary format."
    )
