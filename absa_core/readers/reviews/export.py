"""One input, once its cells are spooled: its roles, its dates and ratings, and its warnings."""

from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from absa_core.readers import names
from absa_core.readers.cells import CONTENT, REASON, has_text
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.columns import Columns, choose_columns
from absa_core.readers.reviews.dates import read_dates, settle_order, why_unread
from absa_core.readers.reviews.days import written_days
from absa_core.readers.reviews.identity import (
    Hashes,
    combine,
    hash_texts,
    is_substantial,
    occurrences,
    spell,
)
from absa_core.readers.reviews.ratings import read_ratings, settle_scale
from absa_core.readers.reviews.row_warnings import RowWarnings
from absa_core.readers.reviews.text import answered, field_starts, garbled, join
from absa_core.readers.spool import Spool
from absa_core.readers.summary import FileSummary
from absa_core.storage.cell_text import as_text
from absa_core.storage.schemas import FIELD_STARTS, REVIEWS

_CONTEXT = ("date", "date_precision", "rating", "date_raw", "rating_raw")

_TOTAL = r"^\s*(grand |sub)?(totals?|sum|average|mean):?\s*$"


@dataclass(frozen=True, slots=True)
class Identity:
    """For each row: its id, and a key that it shares with its repeats where it is `comparable`."""

    ids: list[pa.Array]
    keys: Hashes
    comparable: NDArray[np.bool_]


class Export:
    """The reviews of one file or table, a batch at a time."""

    def __init__(
        self, spool: Spool, options: ReadOptions, summary: FileSummary, warning_texts: list[str]
    ) -> None:
        self.spool, self.summary = spool, summary
        self._as_of = options.as_of_day
        self._warnings = RowWarnings()
        # A reviews table that was saved and is read again keeps what was worked out then.
        self._ours = (
            set(REVIEWS.names) <= set(spool.names)
            and spool.types["date"] == REVIEWS.field("date").type
        )
        if self._ours:
            self.columns, used = (
                Columns("text", None, "review_id", None, None),
                [*REVIEWS.names, FIELD_STARTS],
            )
        else:
            self.columns = roles = choose_columns(summary.path, spool, options, warning_texts)
            used = [roles.text, *roles.more_text, roles.id, roles.date, roles.rating]
        self.others = [
            name
            for name in spool.names
            if name not in used and not (names.is_unnamed(name) and spool.is_empty(name))
        ]
        self._order = options.date_order or settle_order(spool.texts(self.columns.date))
        self._scale = settle_scale(spool.texts(self.columns.rating))
        summary.columns, summary.other_columns = asdict(self.columns), self.others
        summary.text_columns = [self.columns.text, *self.columns.more_text]
        del summary.columns["more_text"]
        self.has_fields = (
            FIELD_STARTS in spool.names
            if self._ours
            else bool(self.columns.title or self.columns.more_text)
        )

    def identify(self) -> Identity:
        seeds, keys, comparable, given = [], [], [], []
        for batch in range(len(self.spool.sizes)):
            body, ids = join([*self._bodies(batch).values()]), self._ids(batch)
            text = self._titled(body, batch)
            key = hash_texts(text)
            if ids.null_count:
                content = pc.coalesce(body, self._cells(CONTENT, batch))
                same = text is body and content.null_count == body.null_count
                days = written_days(self._cells(self.columns.date, batch))
                seeds.append(combine(key if same else hash_texts(content), days))
            else:
                seeds.append(np.zeros(len(ids), np.uint64))
            substantial = is_substantial(text)
            # However short its text, a row that has another's id too is a repeat of it.
            short = ~substantial & np.asarray(pc.and_(has_text(text), ids.is_valid()))
            key[short] = combine(key[short], hash_texts(ids.filter(short)))
            keys.append(key)
            comparable.append(substantial | short)
            given.append(ids)
        if any(ids.null_count for ids in given):
            seed = np.concatenate(seeds)
            made = np.split(combine(seed, occurrences(seed)[1]), np.cumsum(self.spool.sizes)[:-1])
            given = [
                spell(ours) if ids.null_count == len(ids) else pc.coalesce(ids, spell(ours))
                for ids, ours in zip(given, made, strict=True)
            ]
        return Identity(given, np.concatenate(keys), np.concatenate(comparable))

    def content(self, batch: int) -> dict[str, pa.Array]:
        """The columns of the reviews table from `text` on. Ask for each batch once."""
        if self._ours:
            kept = ("text", *_CONTEXT, "damaged", FIELD_STARTS)
            return {name: self.spool.get(name, batch) for name in kept}
        title = self.columns.title
        parts = ({title: self._cells(title, batch)} if title else {}) | self._bodies(batch)
        text = join([*parts.values()])
        if self.summary.format != "table":
            self._warnings.note("garbled", garbled(text))
        date_raw = self._cells(self.columns.date, batch)
        dates = read_dates(date_raw, self._order, self._as_of)
        if dates.moment.null_count > date_raw.null_count:
            for cause, values in why_unread(date_raw, dates, self._order).items():
                self._warnings.note(cause, values)
        rating_raw = self._cells(self.columns.rating, batch)
        rating = read_ratings(rating_raw, self._scale)
        self._warnings.note(
            "rating", rating_raw.filter(pc.and_(has_text(rating_raw), rating.is_null()))
        )
        self._note_stray_text(text, batch)
        if text.null_count:
            label = self._cells(self.spool.names[0], batch)
            total = pc.and_(
                text.is_null(), pc.match_substring_regex(label, _TOTAL, ignore_case=True)
            )
            self._warnings.note("total", label.filter(total))
            rating = pc.if_else(total.fill_null(False), None, rating)
        context = (dates.moment, dates.precision, rating, date_raw, rating_raw)
        damaged = self.spool.get(REASON, batch).is_valid()
        starts = field_starts(parts) if self.has_fields else pa.nulls(len(text), pa.string())
        columns = {"text": text, "damaged": damaged, FIELD_STARTS: starts}
        return columns | dict(zip(_CONTEXT, context, strict=True))

    def warning_texts(self) -> list[str]:
        """What `content` met, once it has been asked for every batch."""
        return self._warnings.messages(self.summary.path, self.summary.rows)

    def _cells(self, name: str | None, batch: int) -> pa.Array:
        return as_text(self.spool.get(name, batch))

    def _ids(self, batch: int) -> pa.Array:
        ids = pc.utf8_trim_whitespace(self._cells(self.columns.id, batch))
        return pc.if_else(has_text(ids), ids, pa.scalar(None, pa.string()))

    def _bodies(self, batch: int) -> dict[str, pa.Array]:
        cells = {name: self._cells(name, batch) for name in self.summary.text_columns}
        return {name: answered(cells[name]) for name in cells} if len(cells) > 1 else cells

    def _titled(self, body: pa.Array, batch: int) -> pa.Array:
        return join([self._cells(self.columns.title, batch), body]) if self.columns.title else body

    def _note_stray_text(self, text: pa.Array, batch: int) -> None:
        columns = self.spool.names
        last_named = max(
            (at for at, n in enumerate(columns) if not names.is_unnamed(n)), default=None
        )
        if last_named is not None and (unnamed := columns[last_named + 1 :]):
            spilled = pc.coalesce(*(self._cells(name, batch) for name in unnamed))
            self._warnings.note("spill", spilled.filter(has_text(spilled)))
        titles = [name for name in self.others if names.is_review_title(name)]
        if titles and self.columns.title is None and text.null_count:
            alone = pc.and_(has_text(self._cells(titles[0], batch)), text.is_null())
            self._warnings.note("title", pa.repeat(titles[0], pc.sum(alone).as_py()))
