"""Give each row of an export its row and its id in the dataset."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from absa_core.dataset import copies
from absa_core.dataset.copies import COPIES, EXPORT, EXPORTED, ID, SERIES, TEXT_HASH, WORDS
from absa_core.dataset.files import read
from absa_core.dataset.history import Export, History
from absa_core.dataset.matching import Matches, match
from absa_core.readers.reviews import forgotten as find_forgotten
from absa_core.readers.reviews.identity import MADE_ID, UNDATED

_DATE = ["date", "date_precision"]
_INDEX = ["row", "review_id", *_DATE, *copies.PRIVATE.names]


@dataclass(slots=True)
class Intake:
    """What became of an export's rows. Each row is counted once."""

    new: int = 0
    edited: int = 0
    unchanged: int = 0
    outdated: int = 0
    repeated: int = 0
    forgotten: int = 0
    damaged: int = 0


@dataclass(frozen=True, slots=True)
class Placed:
    """`own` has what `as_copies` needs of each of the export's rows; `row` is -1 to leave it out.

    `renamed` has the ids given to reviews whose own already named another.
    """

    own: pa.Table
    intake: Intake
    renamed: list[str]


def place(
    history: History,
    reviews: Path,
    export: Export,
    earlier: Export | None,
    forgotten: Collection[str],
    unique_ids: bool,
) -> Placed:
    """`reviews` is the export's ingested table. It replaces the `earlier` reading of its file."""
    everything = _keys(reviews)
    intact = ~everything["damaged"].to_numpy()
    ids = everything[ID].to_pandas()
    chosen = np.flatnonzero(intact & ~ids.duplicated(keep="last"))
    new = everything.take(chosen)
    own = history.copies(earlier, _INDEX) if earlier else COPIES.empty_table().select(_INDEX)
    held = _held(history, earlier, own)

    given = ~_is_made(everything[ID])
    numbers = pa.array(np.flatnonzero(given) + 1).cast(pa.string())
    counted = given.any() and pc.all(pc.equal(everything[ID].filter(given), numbers)).as_py()
    # The first release took every shared id for an edit, and a new reading must not undo that.
    settled = earlier is not None and earlier.adopted and not _is_made(own[ID]).any()
    matches = match(
        _frame(new),
        _frame(held).assign(series=held[SERIES].to_numpy()),
        _known(new, held, own.filter(pc.equal(own["review_id"], own[ID])) if unique_ids else own),
        partial(_texts, history, reviews, chosen, held),
        trust_ids=unique_ids or settled,
        counted=bool(counted),
    )
    partner = held.take(pa.array(matches.place, mask=matches.place < 0))

    unwanted = find_forgotten.by_content(reviews, forgotten)
    if not matches.renumbered:
        unwanted |= find_forgotten.by_id(reviews, forgotten)
    # What the dataset holds was not forgotten, whatever it shares with one that was.
    wanted = ~unwanted[chosen] | _true(pc.equal(partner[WORDS], new[WORDS]))
    rows = partner["row"].fill_null(-1).to_numpy().copy()
    fresh = wanted & (rows < 0)
    rows[fresh] = history.next_row + np.arange(fresh.sum())
    rows[~wanted] = -1

    outdated = _true(pc.greater(partner[EXPORTED], export.exported_ns))
    names, clashed = _names(new, held, partner, matches, outdated, export)
    columns = _inherited(new, partner, matches, export) | {"row": rows, "review_id": names}
    # The earlier rows of a repeated id go where the last one does, as copies that it replaces.
    last = pc.index_in(everything[ID], new[ID])
    spread = pa.table(columns).take(last)
    spread = spread.set_column(
        spread.column_names.index("row"), "row", pc.if_else(intact, spread["row"], -1)
    )
    for name in (*copies.KEYS.names, *_DATE):
        if name not in spread.column_names:
            spread = spread.append_column(name, everything[name])
    spread = spread.append_column(EXPORT, copies.constant(export.number, len(spread)))
    spread = spread.append_column(EXPORTED, copies.constant(export.exported_ns, len(spread)))

    same = _true(pc.equal(_current_hashes(history, rows), new[TEXT_HASH]))
    restated = wanted & ~fresh & ~outdated
    intake = Intake(
        new=int(fresh.sum()),
        edited=int((restated & ~same).sum()),
        unchanged=int((restated & same).sum()),
        outdated=int((wanted & outdated).sum()),
        repeated=int(intact.sum()) - len(chosen),
        forgotten=int((~wanted).sum()),
        damaged=int((~intact).sum()),
    )
    return Placed(spread, intake, names.filter(clashed & wanted).to_pylist())


def _keys(reviews: Path) -> pa.Table:
    parts = []
    with pq.ParquetFile(reviews) as file:
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, ["review_id", "text", "date_raw", "damaged", *_DATE])
            keys = copies.keys_of(table)
            for name in ("damaged", *_DATE):
                keys = keys.append_column(name, table[name])
            parts.append(keys)
    return pa.concat_tables(parts)


def _held(history: History, earlier: Export | None, own: pa.Table) -> pa.Table:
    """The other exports' reviews, and then the `leftover` ones that only `earlier` has.

    Those are there to keep their rows. Their ids and dates may be what was read wrongly.
    """
    blocks = (
        history.without(earlier, block.name).select(_INDEX)
        if earlier and block.name in earlier.pieces
        else read(block, _INDEX)
        for block in history.archive.blocks()
    )
    others = pa.concat_tables([own[:0], *blocks])
    left = copies.newest([own.filter(~copies.among(own, others["row"].to_numpy()))])
    doubted = {ID: pc.if_else(_is_made(left[ID]), left[ID], None), "date": pa.nulls(len(left))}
    for name, column in doubted.items():
        left = left.set_column(_INDEX.index(name), name, column.cast(COPIES.field(name).type))
    leftover = np.repeat([False, True], [len(others), len(left)])
    return pa.concat_tables([others, left]).append_column("leftover", pa.array(leftover))


def _frame(keys: pa.Table) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": keys[ID].to_pandas(),
            "made": _is_made(keys[ID]),
            "words": keys[WORDS].to_numpy(),
            "substantial": keys[copies.DUPLICATE_KEY].is_valid().to_numpy(),
            "written_day": keys[copies.WRITTEN_DAY].to_numpy(),
            "day": keys[copies.DAY].to_numpy(),
            "dated": keys[copies.DAY].to_numpy() != UNDATED,
        }
    )


def _known(new: pa.Table, held: pa.Table, own: pa.Table) -> pd.DataFrame:
    """A row that reads as it did before stays where it was put."""
    at = pc.index_in(own[ID], new[ID])
    same = _true(pc.equal(new[WORDS].take(at), own[WORDS]))
    places = {"new": at, "held": pc.index_in(own["row"], held["row"])}
    return pd.DataFrame({name: it.filter(same).to_numpy() for name, it in places.items()})


def _texts(
    history: History, reviews: Path, chosen: NDArray[np.int64], held: pa.Table, pairs: pd.DataFrame
) -> Iterable[tuple[str, str]]:
    def texts_of(files: Iterable[Path], rows: NDArray[np.int64]) -> dict[int, str]:
        found: dict[int, str] = {}
        for path in files:
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches(4096, columns=["row", "text"], use_threads=False):
                    wanted = batch.filter(copies.among(batch, rows)).to_pylist()
                    found |= {it["row"]: it["text"] or "" for it in wanted}
        return found

    new_rows, partners = chosen[pairs["new"]], held.take(pairs["held"].to_numpy())
    theirs: dict[int, str] = {}
    for export in history.exports:
        if len(its := copies.of_export(partners, export.number)):
            pieces = (history.home(export) / block for block in copies.by_block(its))
            theirs |= texts_of(pieces, its["row"].to_numpy())
    ours = texts_of([reviews] if len(pairs) else [], new_rows)
    return [
        (ours[a], theirs[b]) for a, b in zip(new_rows, partners["row"].to_pylist(), strict=True)
    ]


def _names(
    new: pa.Table,
    held: pa.Table,
    partner: pa.Table,
    matches: Matches,
    outdated: NDArray[np.bool_],
    export: Export,
) -> tuple[pa.ChunkedArray, NDArray[np.bool_]]:
    """A review keeps its `review_id`, unless a better reading of it has come."""
    made, was_made = _is_made(new[ID]), _is_made(partner["review_id"])
    improved = (_true(partner["leftover"]) & ~was_made) | (was_made & ~made)
    named = (matches.place < 0) | (improved & ~matches.by_id & ~outdated)
    staying = ~held["leftover"].to_numpy()
    staying[matches.place[(matches.place >= 0) & ~named]] = True
    clashed = named & _true(pc.is_in(new[ID], held["review_id"].filter(staying)))
    distinct = pc.binary_join_element_wise(new[ID], str(export.number), "~")
    return pc.if_else(clashed, distinct, pc.if_else(named, new[ID], partner["review_id"])), clashed


def _inherited(
    new: pa.Table, partner: pa.Table, matches: Matches, export: Export
) -> dict[str, pa.ChunkedArray]:
    """An export without ids, or whose dates are ambiguous, does not undo what another settled."""
    agreeing = partner[SERIES].filter(matches.by_id)
    series = pc.mode(agreeing)[0]["mode"].as_py() if len(agreeing) else export.number
    had_id = _is_made(new[ID]) & ~_is_made(partner[ID])
    same_day = pc.equal(new[copies.WRITTEN_DAY], partner[copies.WRITTEN_DAY])
    had_date = _true(same_day) & _true(new["date"].is_null()) & _true(partner["date"].is_valid())
    return {
        ID: pc.if_else(had_id, partner[ID], new[ID]),
        SERIES: pc.if_else(had_id, partner[SERIES], series),
        **{name: pc.if_else(had_date, partner[name], new[name]) for name in (*_DATE, copies.DAY)},
    }


def _current_hashes(history: History, rows: NDArray[np.int64]) -> pa.ChunkedArray:
    index = history.archive.index(["row", TEXT_HASH])
    return index[TEXT_HASH].take(pc.index_in(rows, index["row"]))


def _is_made(ids: pa.ChunkedArray) -> NDArray[np.bool_]:
    return ~_true(pc.invert(pc.match_substring_regex(ids, f"^{MADE_ID}$")))


def _true(mask: pa.ChunkedArray) -> NDArray[np.bool_]:
    return np.array(mask.fill_null(False), bool)
