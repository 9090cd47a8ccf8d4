"""Seeded tables of opinions, as a model would give them, with complaints at chosen rates."""

import random
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa

from absa_core.storage.schemas import OPINIONS, with_provenance
from tests.synthetic import OWN_OPINIONS, PLACES, THINGS

RATES = {"food": 0.2, "service": 0.4, "drinks": 0.15, "ambience": 0.1}
BRANCHES = ("Harbour", "Old Town", "Station")
ASIDES = (
    "We went on a Tuesday.",
    "The parking was a nightmare.",
    "We circled twice for parking.",
    "I will be back.",
    "Their website is hard to use.",
)


def opinion(aspect, sentiment, before="The ", target="thing", after=" was there.", **columns):
    start = columns.setdefault("sentence_start", 0) + len(before)
    return {
        "status": "ok",
        "sentence": before + target + after,
        "aspect": aspect,
        "aspect_score": 0.9,
        "sentiment": sentiment,
        "sentiment_score": 0.9,
        "target": target,
        "target_start": start,
        "target_end": start + len(target),
        **columns,
    }


def aside(sentence, **columns):
    return {"status": "no_aspect", "sentence": sentence, "sentence_start": 0, **columns}


def table_of(reviews, provenance=None):
    """Each review is a list of rows, numbered here. `branch` is the input's own column."""
    rows = [
        {"row": n, "review_id": f"r{n}", "source": "reviews.csv", "model_version": "abc123", **row}
        for n, review in enumerate(reviews)
        for row in review
    ]
    schema = with_provenance(pa.schema([*OPINIONS, ("branch", pa.string())]), provenance or {})
    return pa.Table.from_pylist(rows, schema)


def table_from(**columns):
    """Quicker than `table_of` where there are many rows. Any other column is empty."""
    size = len(columns["row"])
    arrays = [
        pa.array(columns[it.name]).cast(it.type) if it.name in columns else pa.nulls(size, it.type)
        for it in OPINIONS
    ]
    return pa.table(arrays, with_provenance(OPINIONS, {}))


def series(months):
    """From January 2020, each month's reviews of the food and how many of them complain."""
    sizes = [size for size, _ in months]
    starts = np.datetime64("2020-01") + np.arange(len(months))
    return table_from(
        row=np.arange(sum(sizes)),
        status=["ok"] * sum(sizes),
        aspect=["food"] * sum(sizes),
        sentiment=[
            "negative" if n < bad else "positive" for size, bad in months for n in range(size)
        ],
        date=starts.astype("datetime64[ms]").repeat(sizes),
    )


def at_branches(branches):
    """For each branch, its reviews of the food and how many of them complain."""
    return [
        [opinion("food", "negative" if n < bad else "positive", branch=name)]
        for name, (size, bad) in branches.items()
        for n in range(size)
    ]


def any_day(rng):
    return datetime(2025, 1, 1) + timedelta(days=rng.randrange(365))


def random_reviews(
    n,
    seed=0,
    rate=lambda aspect, day, branch: RATES[aspect],
    day=any_day,
    branch=lambda rng, day: rng.choice(BRANCHES),
):
    """A complaint about service costs two stars, and any other none."""
    rng = random.Random(seed)
    reviews = []
    for _ in range(n):
        when = day(rng)
        where = branch(rng, when)
        rows = [aside(rng.choice(ASIDES))] if rng.random() < 0.3 else []
        for aspect in rng.sample(list(RATES), rng.randint(1, 3)):
            complains = rng.random() < rate(aspect, when, where)
            # A review that repeats itself must still count once.
            for _ in range(rng.choice([1, 1, 3])):
                words = " and ".join(rng.sample(OWN_OPINIONS[aspect][complains], 2))
                row = opinion(
                    aspect,
                    "negative" if complains else rng.choice(["positive"] * 4 + ["neutral"]),
                    target=rng.choice(THINGS[aspect][: rng.randint(1, 7)]),
                    after=f" {rng.choice(PLACES[aspect])} was {words}.",
                    sentence_start=100 * len(rows),
                    aspect_score=rng.uniform(0.4, 1),
                )
                rows.append(row)
        rude = any(
            (it.get("aspect"), it.get("sentiment")) == ("service", "negative") for it in rows
        )
        rating = rng.randint(3, 5) - 2 * rude
        context = {"date": when, "date_precision": "day", "rating": rating, "branch": where}
        reviews.append([row | context for row in rows])
    return reviews
