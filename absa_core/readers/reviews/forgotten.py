"""Find the reviews that were forgotten, under whatever id an export gives them now."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from absa_core.readers.options import DATE_ORDERS
from absa_core.readers.reviews.date_words import in_english
from absa_core.readers.reviews.dates import read_dates
from absa_core.readers.reviews.days import days_of, written_days
from absa_core.readers.reviews.identity import (
    MADE_ID,
    UNDATED,
    Hashes,
    combine,
    hash_texts,
    made_ids,
)
from absa_core.storage.schemas import FIELD_STARTS


def by_id(reviews: Path, forgotten: Collection[str]) -> NDArray[np.bool_]:
    with pq.ParquetFile(reviews) as file:
        ids = file.read(["review_id"])["review_id"]
    return np.array(pc.is_in(ids, pa.array(forgotten, pa.string())))


def by_content(reviews: Path, forgotten: Collection[str]) -> NDArray[np.bool_]:
    """Whether each row would have a forgotten id if its file had no ids."""
    made = pa.array([it for it in forgotten if re.fullmatch(MADE_ID, it)], pa.string())
    # Equal reviews are numbered within their own file.
    seeds: dict[str, list[list[Hashes]]] = defaultdict(list)
    with pq.ParquetFile(reviews) as file:
        found = np.zeros(file.metadata.num_rows, bool)
        joined = FIELD_STARTS in file.schema_arrow.names
        for group in range(file.num_row_groups if len(made) else 0):
            table = file.read_row_group(group, ["source", "text", "date_raw"])
            seeds[table["source"][0].as_py()].append([*_seeds(table, joined)])
    start = 0
    for groups in seeds.values():
        for parts in zip(*groups, strict=True):
            ids = made_ids(np.concatenate(parts))
            found[start : start + len(ids)] |= np.asarray(pc.is_in(ids, made))
        start += len(ids)
    return found


def _seeds(table: pa.Table, joined: bool) -> Iterator[Hashes]:
    text, raw = table["text"].combine_chunks(), table["date_raw"].combine_chunks()
    untitled = [pc.replace_substring_regex(text, r"(?s)^.*?\n\n", "", max_replacements=1)]
    # The first release made ids of the day as it was read, in whichever order, and in English only.
    read = [days_of(read_dates(raw, order, None).moment) for order in (*DATE_ORDERS, None)]
    foreign = _is_foreign(raw)
    days = [written_days(raw), *(np.where(foreign, UNDATED, it) for it in read)]
    for hashes in map(hash_texts, [text, *untitled] if joined else [text]):
        yield from (combine(hashes, it) for it in days)


def _is_foreign(dates: pa.Array) -> NDArray[np.bool_]:
    words = pc.replace_substring_regex(pc.utf8_lower(dates.fill_null("")), r"\PL+", " ")
    words = pc.utf8_trim_whitespace(words).dictionary_encode()
    foreign = [
        in_english(it) != it or (not it.isascii() and "日" not in it)
        for it in words.dictionary.to_pylist()
    ]
    return np.array(foreign, bool)[np.asarray(words.indices, np.int64)]
