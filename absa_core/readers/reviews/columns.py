"""Choose the columns that hold the text, the id, the date and the rating."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain
from statistics import fmean

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.errors import InputError
from absa_core.readers import names
from absa_core.readers.cells import has_text
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.dates import read_dates
from absa_core.readers.reviews.ratings import read_ratings
from absa_core.readers.spool import Spool

_SAMPLED = 500
_PROSE_WORDS = 4


@dataclass(frozen=True, slots=True)
class Columns:
    """The input's name for each role. `more_text` follows `text`, where several were named."""

    text: str
    title: str | None
    id: str | None
    date: str | None
    rating: str | None
    more_text: tuple[str, ...] = ()


def choose_columns(
    source: str, spool: Spool, options: ReadOptions, warning_texts: list[str]
) -> Columns:
    """Follow the options, and otherwise go by the names and a sample of the values."""
    chooser = _Chooser(source, spool, warning_texts)
    given = {
        role: chooser.named(role, getattr(options, f"{role}_column"))
        for role in ("title", "id", "date", "rating")
        if getattr(options, f"{role}_column") is not None
    }
    found = (chooser.named("text", name) for name in options.text_columns)
    texts = tuple(dict.fromkeys(filter(None, found)))
    given |= {"text": texts[0]} if texts else {}
    chooser.free = [name for name in spool.names if name not in (*given.values(), *texts)]

    def choose(role: str, find: Callable[[], str | None]) -> str | None:
        name = given[role] if role in given else find()
        chooser.free = [other for other in chooser.free if other != name]
        return name

    text = choose("text", chooser.find_text)
    assert text is not None
    return Columns(
        text=text,
        title=given.get("title"),
        id=choose("id", lambda: chooser.find_id(text)),
        date=choose("date", chooser.find_date),
        rating=choose("rating", chooser.find_rating),
        more_text=texts[1:],
    )


def listed(columns: Sequence[str]) -> str:
    shown = ", ".join(f"{name[:60]!r}" for name in columns[:30]) or "none"
    return shown + (f" and {len(columns) - 30} more" if len(columns) > 30 else "")


class _Chooser:
    def __init__(self, source: str, spool: Spool, warning_texts: list[str]) -> None:
        self._source, self._spool, self._warnings = source, spool, warning_texts
        self._sample = cache(self._read_sample)
        self.free = spool.names

    def named(self, role: str, wanted: str) -> str | None:
        present, key = self._spool.names, names.key_of(wanted)
        if wanted in present:
            return wanted
        if found := [name for name in present if key and names.key_of(name) == key]:
            return found[0]
        if key == "none" and role != "text":
            return None
        # A survey's column answers to its code, and to its question.
        if len(found := [name for name in present if key in names.keys_of_parts(name)]) == 1:
            return found[0]
        close = difflib.get_close_matches(wanted, present, 1)
        raise InputError(
            f"{self._source} has no column {wanted!r}. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + f"Give --{role}-column one of: {listed(present)}."
        )

    def find_text(self) -> str:
        if len(self.free) == 1 and (names.is_text(self.free[0]) or self._words(self.free[0])):
            return self.free[0]
        named = [name for name in self.free if names.is_text(name)]
        # A column `feedback` may hold 0 and 1, and `review` may hold `positive` and `negative`.
        worded = [name for name in named if self._words(name) and not self._is_coded(name)]
        empty = [name for name in named if names.is_plainly_text(name) and not self._sample(name)]
        if worded:
            longest = max(map(self._words, worded))
            return self._only([name for name in worded if self._rivals(name, longest)])
        prose = [
            name for name in self.free if not names.rules_out_text(name) and self._is_prose(name)
        ]
        bodies = [name for name in prose if not names.is_title(name)]
        if empty or (named and not bodies):
            return (empty or [name for name in named if self._words(name)] or named)[0]
        if not prose:
            raise InputError(
                f"No column of {self._source} looks like the text of reviews. Give --text-column "
                f"one of: {listed(self._spool.names)}. If those are not its columns, give "
                "--separator or --sheet."
            )
        longest = max(map(self._words, bodies or prose))
        chosen = self._only([name for name in bodies or prose if 3 * self._words(name) > longest])
        self._warnings.append(
            f"{self._source}: the column {chosen!r} was taken for the reviews' text, going by its "
            "content. Give --text-column to confirm or change that."
        )
        return chosen

    def find_id(self, text: str) -> str | None:
        for name in self._ranked(names.id_rank):
            ids = self._sample(name)
            if ids == list(map(str, range(len(ids)))):
                continue  # empty, or a row counter, which names another review in the next export
            if len(set(ids)) < len(ids) and self._is_shared(name, text):
                continue
            return name
        return None

    def find_date(self) -> str | None:
        ranked = self._ranked(names.date_rank)
        # A date is better than `3 months ago`, and a day better than a year, whatever the names.
        for as_of, years in ((None, False), (date(2000, 1, 1), True)):
            for name in ranked:
                if self._share_of_dates(name, as_of, years=years) > 0.5:
                    return name
        if plain := [name for name in ranked if "date" in names.words_of(name)]:
            return plain[0]
        written = (
            name
            for name in self.free
            if not names.words_of(name) & {"reply", "replied", "birth", "joined", "scraped"}
            and all(
                re.search(r"[-/ ]|\..*\.", value) and re.search(r"\d{4}", value) and len(value) < 36
                for value in self._sample(name)[:20]
            )
        )
        return next((name for name in written if self._share_of_dates(name, None) > 0.9), None)

    def find_rating(self) -> str | None:
        ranked = self._ranked(names.rating_rank)
        for name in ranked:
            sample = pa.array(self._sample(name), pa.string())
            if 2 * read_ratings(sample, None).null_count < len(sample):
                return name
        plain = [name for name in ranked if names.words_of(name) == {"rating"}]
        return next(chain(plain, filter(self._is_foreign_rating, self.free)), None)

    def _only(self, candidates: list[str]) -> str:
        if len(candidates) == 1:
            return candidates[0]
        if len(set(map(names.version_of, candidates))) == len(candidates):
            return self._one_version(candidates)
        shown = "".join(f"\n  {name!r}: {self._sample(name)[0][:80]!r}" for name in candidates[:8])
        raise InputError(
            f"More than one column of {self._source} could be the reviews' text:{shown}\n"
            f'Choose one, as in --text-column "{candidates[0]}", or repeat that to read several.'
        )

    def _one_version(self, columns: list[str]) -> str:
        """Google's exports have a review and its translation, and often leave one of them empty."""
        ordered = sorted(columns, key=lambda name: names.VERSIONS.index(names.version_of(name)))
        chosen = max(ordered, key=self._count_filled)
        self._warnings.append(
            f"{self._source}: the columns {listed(ordered)} seem to be one text and its "
            f"translation, so only {chosen!r} was read. Give --text-column to read another."
        )
        return chosen

    def _count_filled(self, name: str) -> int:
        return sum(has_text(batch).true_count for batch in self._spool.texts(name))

    def _ranked(self, rank: Callable[[str], int]) -> list[str]:
        return sorted(filter(rank, self.free), key=rank, reverse=True)

    def _read_sample(self, name: str) -> list[str]:
        values: list[str] = []
        for batch in self._spool.texts(name):
            filled = batch.filter(has_text(batch)).slice(0, _SAMPLED - len(values))
            values += pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(filled), 0, 500).to_pylist()
            if len(values) == _SAMPLED:
                break
        return values

    def _words(self, name: str) -> float:
        """The mean number of words in a value; 0 for a column of numbers, links or lists."""
        sample = self._sample(name)
        worded = [
            v
            for v in sample
            if re.search(r"[^\W\d]", v) and not re.match(r'https?:\S*$|[\[{]["\'\[{\]}]', v)
        ]
        return (
            fmean(len(value.split()) for value in worded)
            if 2 * len(worded) >= len(sample) > 0
            else 0
        )

    def _rivals(self, name: str, longest: float) -> bool:
        """Whether a column is to be taken seriously beside one of `longest` words."""
        least = 2 if names.is_plainly_text(name) else _PROSE_WORDS
        return self._words(name) >= least or 2 * self._words(name) > longest

    def _is_coded(self, name: str) -> bool:
        """Whether the values are dates, or a few labels."""
        sample = self._sample(name)
        labels = len(sample) >= 20 and len(set(sample)) <= 5 and self._words(name) < 2
        return labels or (self._words(name) < 8 and self._share_of_dates(name, None) > 0.9)

    def _is_prose(self, name: str) -> bool:
        worded = self._words(name) >= _PROSE_WORDS and not self._is_foreign_rating(name)
        return worded and self._share_of_dates(name, None) < 0.5

    def _is_foreign_rating(self, name: str) -> bool:
        if not names.is_foreign_rating(name):
            return False
        # `Table 4` would pass for a rating, and so would many a sentence.
        sample = [value for value in self._sample(name) if re.match(r"\d\d?\b|[★⭐]", value)]
        read = read_ratings(pa.array(sample, pa.string()), None).drop_null()
        return len(read) > 0.9 * len(self._sample(name))

    def _share_of_dates(self, name: str, as_of: date | None, *, years: bool = True) -> float:
        sample = pa.array(self._sample(name), pa.string())
        read = (read_dates(sample, order, as_of).precision.to_pylist() for order in ("dmy", "mdy"))
        counted = ("day", "month", "year") if years else ("day", "month")
        return max(sum(p in counted for p in found) for found in read) / max(len(sample), 1)

    def _is_shared(self, name: str, text: str) -> bool:
        """Whether different reviews have one value, as they do a product's id."""
        pairs: set[tuple[str, str]] = set()
        for ids, texts in zip(self._spool.texts(name), self._spool.texts(text), strict=True):
            both = zip(ids[:_SAMPLED].to_pylist(), texts[:_SAMPLED].to_pylist(), strict=True)
            pairs.update(pair for pair in both if pair[0])
            if len(pairs) >= _SAMPLED:
                break
        share = 0.5 if "review" in names.words_of(name) else 0.8
        return len({value for value, _ in pairs}) < share * len(pairs)
