"""Read, write and check the dataset's Parquet files."""

import hashlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from xxhash import xxh3_64

from absa_core.storage.atomic import atomic_file

ROW_GROUP_ROWS = 20_000


def read(path: Path, columns: list[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(columns, use_threads=False)


def write(table: pa.Table, path: Path) -> None:
    with atomic_file(path) as partial:
        pq.write_table(table, partial, ROW_GROUP_ROWS, compression="zstd", write_page_checksum=True)


def checksum(path: Path) -> str:
    """Empty for a file that is gone."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def is_whole(path: Path) -> bool:
    """For a file whose checksum is not on record."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            for _ in file.iter_batches(ROW_GROUP_ROWS, use_threads=False):
                pass
    except (FileNotFoundError, pa.ArrowException):
        return False
    except OSError as error:
        # Arrow raises these for bad pages too, but without the system's number.
        if error.errno:
            raise
        return False
    return True
