"""Text with one review, or one JSON value, on each line."""

import re
from collections.abc import Iterator

from absa_core import limits
from absa_core.readers.cells import Damage, Record, undecoded
from absa_core.readers.files import InputFile, row_too_large

CODE_FENCE = re.compile(r"```\w*\s*")
"""What comes along when a table is copied from a chat."""


def numbered_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their ends."""
    with file.text() as stream:
        lines = iter(lambda: stream.readline(limits.MAX_ROW_BYTES + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > limits.MAX_ROW_BYTES:
                raise row_too_large(f"Line {number:,} of {file}")
            if not line.isspace() and not CODE_FENCE.fullmatch(line):
                yield number, line.rstrip("\r\n")


def text_records(file: InputFile) -> Iterator[Record | Damage]:
    for number, line in numbered_lines(file):
        yield undecoded(number, line, file.encoding) or Record(number, {"text": line})
