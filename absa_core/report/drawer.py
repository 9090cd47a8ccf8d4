"""Pack sentences for the page's drawer of quotes, as `quotes.js` unpacks them."""

import json
from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from absa_core.report.periods import day, review_date
from absa_core.report.quote_text import readable
from absa_core.report.quotes import offsets_of

QUOTE_BYTES = 4_000_000
MAX_SENTENCE_CHARS = 1000

_OF_A_REVIEW = ("period", "segment", "rating")
_OF_AN_OPINION = ("aspect", "sentiment", "topic", "reason")
_AS_THEY_ARE = (
    "sentence_id",
    "sentence",
    "clarity",
    "review",
    "review_id",
    "date",
    "date_precision",
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def pack(quotes: pd.DataFrame, themes: Mapping[int, list[str]]) -> dict[str, Any]:
    """As many sentences as fit the budget, each once, with all its opinions.

    `quotes` is what `choose_quotes` gives, with a `topic` and a `reason`. A value that repeats is
    stored as its position in one of `lists`, or as -1 if it is missing.
    """
    lists, codes = {}, {}
    for name in (*_OF_A_REVIEW, *_OF_AN_OPINION):
        codes[name], values = pd.factorize(quotes[name], sort=True)
        lists[name] = [day(it) for it in values] if name == "period" else values.tolist()
    spans = (offsets_of(quotes, it) for it in ("target", "opinion"))
    columns = {name: quotes[name].tolist() for name in _AS_THEY_ARE}
    columns |= {name: it.tolist() for name, it in codes.items()}
    columns |= {"label": quotes.index.tolist(), "spans": np.hstack([*spans]).tolist()}
    reviews: list[list[object]] = []
    sentences: list[list[object]] = []
    numbers: dict[int, int] = {}
    size = 0
    table = pd.DataFrame(columns, dtype=object)
    for _, group in groupby(table.itertuples(), attrgetter("sentence_id")):
        rows = list(group)
        first = rows[0]
        places = [at for row in rows for at in row.spans]
        text, moved = readable(first.sentence, places, MAX_SENTENCE_CHARS)
        opinions = [
            [*attrgetter(*_OF_AN_OPINION)(row), themes.get(row.label, 0), *moved[4 * n : 4 * n + 4]]
            for n, row in enumerate(rows)
        ]
        review_id = None if pd.isna(first.review_id) else first.review_id
        is_new = first.review not in numbers
        new = [[review_id, review_date(first), *attrgetter(*_OF_A_REVIEW)(first)]] if is_new else []
        number = numbers.setdefault(first.review, len(numbers))
        sentence = [number, text, round(99 * max(row.clarity for row in rows)), opinions]
        packed = _ENCODER.encode([*new, sentence])
        # The page spells each of these as an escape of six characters.
        size += len(packed.encode()) + 5 * sum(map(packed.count, "<>&'"))
        if size > QUOTE_BYTES:
            break
        reviews += new
        sentences.append(sentence)
    return {"lists": lists, "reviews": reviews, "sentences": sentences}
