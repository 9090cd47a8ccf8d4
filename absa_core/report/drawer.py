"""Pack sentences for the page's drawer of quotes, as `quotes.js` unpacks them."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from absa_core.report.periods import day, review_date
from absa_core.report.quote_text import readable
from absa_core.report.quotes import offsets

QUOTE_BYTES = 4_000_000
MAX_SENTENCE_CHARS = 1000

_OF_A_REVIEW = ("period", "segment", "rating")
_OF_AN_OPINION = ("aspect", "sentiment", "topic", "reason")


def pack(quotes: pd.DataFrame, themes: Mapping[int, list[str]]) -> dict[str, Any]:
    """As many sentences as fit the budget, each once, with all its opinions.

    `quotes` is what `choose_quotes` gives, with a `topic` and a `reason`. A value that repeats is
    stored as its position in one of `lists`, or as -1 if it is missing.
    """
    lists, codes = {}, {}
    for name in (*_OF_A_REVIEW, *_OF_AN_OPINION):
        codes[name], values = pd.factorize(quotes[name], sort=True)
        lists[name] = [day(it) for it in values] if name == "period" else values.tolist()
    reviews: list[list[object]] = []
    sentences: list[list[object]] = []
    numbers: dict[int, int] = {}
    size = 0
    for _, group in groupby(quotes.assign(**codes).itertuples(), attrgetter("sentence_id")):
        rows = list(group)
        first = rows[0]
        spans = [at for row in rows for it in ("target", "opinion") for at in offsets(row, it)]
        text, moved = readable(first.sentence, spans, MAX_SENTENCE_CHARS)
        opinions = [
            [*attrgetter(*_OF_AN_OPINION)(row), themes.get(row.Index, 0), *moved[4 * n : 4 * n + 4]]
            for n, row in enumerate(rows)
        ]
        review_id = None if pd.isna(first.review_id) else first.review_id
        is_new = first.review not in numbers
        new = [[review_id, review_date(first), *attrgetter(*_OF_A_REVIEW)(first)]] if is_new else []
        number = numbers.setdefault(first.review, len(numbers))
        sentence = [number, text, round(99 * max(row.clarity for row in rows)), opinions]
        packed = htmlsafe_json_dumps([*new, sentence], ensure_ascii=False, separators=(",", ":"))
        size += len(packed.encode())
        if size > QUOTE_BYTES:
            break
        reviews += new
        sentences.append(sentence)
    return {"lists": lists, "reviews": reviews, "sentences": sentences}
