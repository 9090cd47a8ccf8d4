"""Open a user's file: undo gzip or zip, find the encoding, and refuse what is past a limit."""

import codecs
import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TextIO

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.paths import suffix_of, zipped_files

# Among all encodings, a few accents in Western text are often taken for another alphabet.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "iso-8859-1"]
_ENCODINGS += ["cp932", "cp949", "gb18030"]


@dataclass(frozen=True)
class InputFile:
    """`name` is the path that the user gave; `path` holds its bytes, decompressed."""

    name: Path
    path: Path
    suffix: str
    named_encoding: str | None = None

    def __str__(self) -> str:
        return str(self.name)

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def head(self, size: int) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    @cached_property
    def encoding(self) -> str:
        if self.named_encoding:
            return self.named_encoding
        import chardet

        with self.path.open("rb") as stream:
            # chardet looks at a prefix only, and the first accent may be a million rows down.
            blocks = iter(lambda: stream.read(limits.MIB // 8), b"")
            sample = next((block for block in blocks if not block.isascii()), b"")
        found = chardet.detect(sample, prefer_superset=True, include_encodings=_ENCODINGS)
        return codecs.lookup(found["encoding"] or "utf-8").name

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")

    @contextmanager
    def text(self, *, errors: str = "surrogateescape") -> Iterator[TextIO]:
        """The text, with its line ends as they are and without a byte-order mark."""
        codec = "utf-8-sig" if self.is_utf8 else self.encoding
        try:
            with self.path.open(encoding=codec, errors=errors, newline="") as stream:
                yield stream
        except UnicodeError as error:
            raise InputError(
                f"{self} is not {self.encoding} text ({error}). Save it as UTF-8, or, for reviews, "
                "name its encoding with --encoding."
            ) from error

    def first_text(self, characters: int) -> str:
        with self.text() as stream:
            return stream.read(characters)

    def check_size(self, limit: int) -> None:
        if self.size > limit:
            raise InputError(
                f"{self} has {self.size:,} bytes, over the limit of {limit:,} for such a file. "
                "Check that it is the right file, or shorten it."
            )

    def whole_text(self, limit: int) -> str:
        self.check_size(limit)
        with self.text(errors="strict") as stream:
            return stream.read()


@contextmanager
def open_input(name: str | Path, encoding: str | None = None) -> Iterator[InputFile]:
    """Yield the file, decompressed into a temporary one if it is gzip or a zip of one file."""
    file = InputFile(Path(name), Path(name).expanduser(), suffix_of(Path(name)), encoding)
    try:
        start = file.head(4)
    except OSError as error:
        raise InputError(
            f"Cannot read {file}: {error.strerror}. Check the name and the current folder."
        ) from error
    is_gzip = start.startswith(b"\x1f\x8b")
    if not is_gzip and (start != b"PK\x03\x04" or _is_workbook(file)):
        yield file
        return
    with tempfile.TemporaryDirectory(prefix="absa-") as folder:
        plain, suffix = Path(folder) / "unpacked", file.suffix
        try:
            with file.path.open("rb") as raw, plain.open("wb") as out:
                packed = gzip.open(raw) if is_gzip else _only_file(file, zipfile.ZipFile(raw))  # noqa: SIM115
                suffix = suffix if is_gzip else suffix_of(Path(packed.name))
                while block := packed.read(limits.MIB):
                    out.write(block)
                    check_expansion(file, raw.tell(), out.tell(), limits.FREE_EXPANSION_BYTES)
        except (
            EOFError,
            gzip.BadGzipFile,
            zipfile.BadZipFile,
            zlib.error,
            lzma.LZMAError,
        ) as error:
            raise InputError(
                f"{file} is a damaged or cut-off {'gzip' if is_gzip else 'zip'} file ({error}). "
                "Copy or download it again."
            ) from error
        yield replace(file, path=plain, suffix=suffix)


def _is_workbook(file: InputFile) -> bool:
    """Office documents are zip archives too."""
    try:
        with zipfile.ZipFile(file.path) as archive:
            return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return file.suffix == ".xlsx"


def _only_file(file: InputFile, archive: zipfile.ZipFile) -> IO[bytes]:
    if len(held := zipped_files(archive)) != 1:
        raise InputError(
            f"{file} holds {len(held):,} files ({', '.join(map(repr, held[:5]))}), and only a zip "
            "of one is read. Unpack it, and give the files or their folder."
        )
    try:
        return archive.open(held[0])
    except RuntimeError as error:
        raise InputError(f"Cannot open {file} ({error}). Unpack it first.") from error


def check_expansion(file: InputFile, packed: int, unpacked: int, free: int) -> None:
    if unpacked > max(free, limits.MAX_EXPANSION * packed):
        raise InputError(
            f"{file} grows to over {free // limits.MIB:,} MiB and {limits.MAX_EXPANSION} times its "
            "size when decompressed, which is the limit. If you trust it, save it as a plain CSV."
        )


def row_too_large(where: str) -> InputError:
    return InputError(
        f"{where} is larger than {limits.MAX_ROW_BYTES // limits.MIB} MiB, the limit for a row. "
        "Shorten or remove it, or check that the file has line ends."
    )


def nested_too_deep(where: str) -> InputError:
    return InputError(
        f"{where} is nested more than {limits.MAX_NESTING} levels deep, which is the limit. "
        "Flatten or remove it."
    )


def check_width(where: object, columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise InputError(
            f"{where} has {columns:,} columns or more, over the limit of {limits.MAX_COLUMNS:,}. "
            "Keep each review in a row of its own, and only the columns that you need."
        )
