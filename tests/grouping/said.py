"""Rows of the opinions table from marked sentences: `The [fries] were {so cold}.`"""

import re

from absa_core.report.summary import summarize
from tests.opinion_tables import table_of


def said(marked, aspect="food", sentiment="negative", **columns):
    """With no aspect, it is a `no_aspect` row: it has a tone, and no target."""
    row = {"sentence": re.sub(r"[\[\]{}]", "", marked), "sentence_start": 7}
    for name, pattern in (("target", r"\[(.*?)\]"), ("opinion", r"\{(.*?)\}")):
        if match := re.search(pattern, marked):
            start = 7 + len(re.sub(r"[\[\]{}]", "", marked[: match.start()]))
            row |= {name: match[1], f"{name}_start": start, f"{name}_end": start + len(match[1])}
    if aspect is None:
        return {**row, "status": "no_aspect", "tone": sentiment, **columns}
    return {**row, "status": "ok", "aspect": aspect, "sentiment": sentiment, **columns}


def reviews_of(counts, *arguments, **columns):
    return [[said(it, *arguments, **columns)] for it, count in counts.items() for _ in range(count)]


def reasons_of(reviews, **options):
    reasons = summarize(table_of(reviews), **options).reasons
    return dict(zip(reasons["reason"], reasons["reviews"], strict=True))
