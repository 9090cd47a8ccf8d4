"""Word vectors: GloVe's text format, and word2vec's text and binary ones."""

import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.files import InputFile, open_input

_MAX_WORD_BYTES = 1_000
_MAX_LINE_BYTES = _MAX_WORD_BYTES + 32 * limits.MAX_VECTOR_DIMENSIONS
_NUMBER = re.compile(rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?(?i:nan|inf)")

_Entry = tuple[int, bytes, bytes]
"""A vector's number from 1, its word, and its values as stored."""


def read_vectors(
    path: str | Path, keep: set[str] | None = None
) -> tuple[list[str], NDArray[np.float32]]:
    """Return the words and a row for each. Of a word that is there twice, the first counts.

    With `keep`, only those words are returned, and one that the file has only with capitals
    (`Paris` for `paris`) gets that vector.
    """
    with open_input(path) as file, file.path.open("rb") as stream:
        stream.seek(3 if stream.read(3) == b"\xef\xbb\xbf" else 0)
        count, size, binary = _layout(file, stream)
        entries = _binary(file, stream, size) if binary else _text(file, stream, size)
        exact: dict[str, NDArray[np.float32]] = {}
        folded: dict[str, NDArray[np.float32]] = {}
        number = 0
        for number, spelling, values in entries:
            word = spelling.decode(errors="replace")
            found, word = (exact, word) if keep is None or word in keep else (folded, word.lower())
            if word not in found and (keep is None or word in keep):
                found[word] = _vector(file, number, word, values, binary)
    if count is not None and number != count:
        raise _broken(file, f"its header promises {count:,} vectors, but it has {number:,}")
    vectors = folded | exact
    return list(vectors), np.array(list(vectors.values()), np.float32).reshape(-1, size)


def _layout(file: InputFile, stream: BufferedReader) -> tuple[int | None, int, bool]:
    """The number of vectors if stated, their size, and whether they are binary; skips a header."""
    start = stream.tell()
    first = _line(stream).split()
    count = None
    if len(first) == 2 and all(part.isdigit() and len(part) < 19 for part in first):
        count, size = map(int, first)
        start = stream.tell()
        second = _line(stream).split()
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
    stream.seek(start)
    return count, size, binary


def _line(stream: BufferedReader) -> bytes:
    """The next line, which a carriage return ends too."""
    line = stream.readline(_MAX_LINE_BYTES)
    if (end := line.find(b"\r", 0, -2) + 1) and line[end] != ord("\n"):
        stream.seek(end - len(line), 1)
        return line[:end]
    return line


def _text(file: InputFile, stream: BufferedReader, size: int) -> Iterator[_Entry]:
    lines = filter(bytes.strip, iter(lambda: _line(stream), b""))
    for number, line in enumerate(lines, 1):
        line = line.rstrip().replace(b"\t", b" ")
        word, _, values = line.partition(b" ")
        # Counting is far quicker than splitting, and most lines of a large file are not kept.
        if values.count(b" ") != size - 1:
            parts = line.split()
            # Some of GloVe's words have spaces in them, but none ends in a number.
            if len(parts) <= size or (
                len(parts) > size + 1 and _NUMBER.fullmatch(parts[-size - 1])
            ):
                raise _broken(file, f"vector {number:,} has {len(parts) - 1} values, not {size}")
            word, values = b" ".join(parts[:-size]), b" ".join(parts[-size:])
        yield number, word, values


def _binary(file: InputFile, stream: BufferedReader, size: int) -> Iterator[_Entry]:
    data, at, number = b"", 0, 0
    for block in chain(iter(lambda: stream.read(limits.MIB), b""), [b""]):
        data, at = data[at:] + block, 0
        while 0 <= (space := data.find(b" ", at, at + _MAX_WORD_BYTES)) < len(data) - 4 * size:
            number += 1
            yield number, data[at:space].lstrip(b"\n"), data[space + 1 : space + 1 + 4 * size]
            at = space + 1 + 4 * size
        if len(data) - at > _MAX_WORD_BYTES + 4 * size or (not block and data[at:].strip()):
            raise _broken(file, f"it is cut off or damaged after {number:,} vectors")


def _vector(
    file: InputFile, number: int, word: str, values: bytes, binary: bool
) -> NDArray[np.float32]:
    try:
        with np.errstate(over="ignore"):
            vector = (
                np.frombuffer(values, "<f4") if binary else np.array(values.split(b" "), np.float32)
            )
        if np.isfinite(vector).all():
            return vector
    except ValueError:
        pass
    raise _broken(
        file, f"vector {number:,} ({word[:40]!r}) has a value that is not a finite number"
    )


def _broken(file: InputFile, fault: str) -> InputError:
    return InputError(
        f"Cannot read word vectors from {file}: {fault}. Give a whole file in GloVe's text format, "
        "or in word2vec's text or binary format."
    )
