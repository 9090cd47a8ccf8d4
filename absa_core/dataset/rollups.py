"""Opinions summed up to a row for each review, and for each review and aspect.

An average over the opinions table would weigh a review by its number of sentences.
"""

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.records import SENTIMENTS
from absa_core.storage.schemas import REVIEWS, STATUSES

PARTITION = "month"
ADDED_NAMES = (*SENTIMENTS, PARTITION)

_BEFORE = ["row", "source", "review_id", "duplicate_of"]
_AFTER = ["date", "date_precision", "rating"]


def by_review(reviews: pa.Table, opinions: pa.Table) -> pa.Table:
    """A review's status is the best among its sentences'."""
    ranked = _counted(opinions).append_column(
        "rank", pc.index_in(opinions["status"], pa.array(STATUSES))
    )
    sums = _summed(ranked, ["row"], ("rank", "min"))
    status = pa.array(STATUSES).take(sums["rank_min"])
    return _beside(reviews, sums, {"text": reviews["text"], "status": status})


def by_aspect(reviews: pa.Table, opinions: pa.Table) -> pa.Table:
    """The sentiment is `mixed` where a review both praises and blames the aspect."""
    sums = _summed(_counted(opinions).filter(pc.field("aspect").is_valid()), ["row", "aspect"])
    praised, blamed = (pc.greater(sums[f"{it}_sum"], 0) for it in ("positive", "negative"))
    sentiment = pc.if_else(
        praised, pc.if_else(blamed, "mixed", "positive"), pc.if_else(blamed, "negative", "neutral")
    )
    beside = reviews.take(pc.index_in(sums["row"], reviews["row"]))
    return _beside(beside, sums, {"aspect": sums["aspect"], "sentiment": sentiment})


def _counted(opinions: pa.Table) -> pa.Table:
    said = pc.is_valid(opinions["aspect"])
    table = opinions.select(["row", "aspect", "model_version"])
    for sentiment in SENTIMENTS:
        is_it = pc.equal(opinions["sentiment"], sentiment).fill_null(False)
        table = table.append_column(sentiment, pc.and_(said, is_it))
    return table


def _summed(table: pa.Table, keys: list[str], *more: tuple[str, str]) -> pa.Table:
    sums = [(sentiment, "sum") for sentiment in SENTIMENTS]
    grouped = table.group_by([*keys, "model_version"]).aggregate([*sums, *more])
    return grouped.sort_by([(key, "ascending") for key in keys])


def _beside(reviews: pa.Table, sums: pa.Table, own: dict[str, pa.ChunkedArray]) -> pa.Table:
    others = reviews.column_names[len(REVIEWS) :]
    return pa.table(
        {name: reviews[name] for name in _BEFORE}
        | own
        | {sentiment: sums[f"{sentiment}_sum"].cast(pa.int32()) for sentiment in SENTIMENTS}
        | {"model_version": sums["model_version"]}
        | {name: reviews[name] for name in (*_AFTER, *others)}
    )
