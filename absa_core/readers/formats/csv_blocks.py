"""Parse a block of well-formed CSV at Arrow's speed.

Arrow reads past a stray quote without a word, so a block goes to it only once its quotes are
shown to be in order. Any other block is left to `csv_rows`, which gives the same rows, slowly.
The quotes are checked in NumPy, since a regular expression takes up to twice the time.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from absa_core import limits
from absa_core.readers.cells import has_text
from absa_core.readers.formats.csv_rows import Dialect
from absa_core.readers.formats.header import Header

_QUOTE, _LF, _CR = b'"\n\r'


def parse_block(data: bytes, dialect: Dialect, header: Header) -> tuple[pa.Table, int, int] | None:
    """The block's complete rows, with the bytes and lines that they take; None if it is unusual.

    `data` is UTF-8, starts at the start of a row and ends at the end of a line.
    """
    if dialect.padded or len(data) > limits.MAX_ROW_BYTES or data.startswith(b"\xef\xbb\xbf"):
        return None
    octets = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(octets == _LF)
    if b"\r" in data:
        returns = np.flatnonzero(octets == _CR)
        alone = returns[octets.take(returns + 1, mode="clip") != _LF]
        ends = np.union1d(ends, alone) if len(alone) else ends
    quotes = np.flatnonzero(octets == _QUOTE)
    outside = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)
    if not len(outside):
        return None
    lines, size = int(outside[-1]) + 1, int(ends[outside[-1]]) + 1
    quotes = quotes[: np.searchsorted(quotes, size)]
    # An opening quote follows one of these and a closing quote comes before one. The first byte's
    # predecessor wraps round to the block's last, which ends a line.
    quotes[::2] -= 1
    quotes[1::2] += 1
    if octets.take(quotes).tobytes().translate(None, dialect.separator.encode() + b'"\n\r'):
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data).slice(0, size),
            pyarrow.csv.ReadOptions(
                column_names=header.names, use_threads=False, block_size=size + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(header.names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return None if _has_other_than_data(table, header) else (table, size, lines)


def _has_other_than_data(table: pa.Table, header: Header) -> bool:
    """Whether a row is blank, or may be the header again."""
    if header.cells:
        at, name = max(enumerate(header.cells), key=lambda cell: len(cell[1]))
        column = table.column(at)
        short = column.filter(pc.less(pc.binary_length(column), len(name.encode()) + 16))
        if pc.any(pc.match_substring(short, name)).as_py():
            return True
    blank = np.ones(len(table), bool)
    for column in table.columns:
        blank &= ~has_text(column).to_numpy()
        if not blank.any():
            return False
    return True
