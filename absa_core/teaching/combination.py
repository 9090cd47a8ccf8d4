"""Join the teachers' tables into the one that the students learn from."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, softmax

from absa_core.common.arrays import Floats
from absa_core.common.outputs import Pooled
from absa_core.config import CombineSettings
from absa_core.records import SENTIMENTS
from absa_core.teaching.table import LABELS, UNLISTED, Row, by_sentence, label_table
from absa_core.teaching.views import View, places, sentiments_of

_WORTH_A_ROW = 0.05


def unjudged(encoder: Floats, nearness: Floats, settings: CombineSettings) -> Floats:
    """The logit of each listed aspect, by the two encoders alone."""
    s = settings
    return s.unjudged_encoder * encoder + s.unjudged_nearness * nearness + s.unjudged_bias


def weighted(
    judge: View, encoder: View, nearness: Floats, topics: Floats, settings: CombineSettings
) -> Pooled:
    """The teachers' logits, weighted and added. The arrays have a column for each listed aspect."""
    s, judged, own = settings, judge.read[:, None], encoder.logits[:, :-1]
    presence = np.where(judged, judge.logits, encoder.logits)
    presence[:, :-1] = np.where(
        judged,
        s.judge * judge.logits[:, :-1]
        + s.encoder * own
        + s.nearness * nearness
        + s.topics * topics
        + s.bias,
        unjudged(own, nearness, s) + s.unjudged_topics * topics,
    )
    presence[:, :-1] = s.sharpness * (presence[:, :-1] + s.shift)
    both = s.judge_sentiment * judge.log_sentiments + s.encoder_sentiment * encoder.log_sentiments
    alone = s.unjudged_sentiment * encoder.log_sentiments
    return Pooled(presence, s.sharpness * np.where(judged[:, None], both, alone))


def disagreement(judge: View, encoder: View) -> Floats:
    """For each sentence, how far apart two teachers are on its aspects and their sentiments."""
    first, second = (it.presence[:, :-1, None] * it.sentiments[:, :-1] for it in (judge, encoder))
    doubt = (first * (1 - first) + second * (1 - second)) / 2
    apart: Floats = (np.abs(first - second) * judge.read[:, None, None] + doubt).sum((1, 2))
    return apart


def restated(
    table: pa.Table, texts: Sequence[str], aspects: Sequence[str], logits: Pooled
) -> pa.Table:
    """The table with its spans kept, and its probabilities moved to those of `logits`."""
    rows, columns = places(table, texts, aspects)
    table, rows, columns = table.filter(rows >= 0), rows[rows >= 0], columns[rows >= 0]
    presence = expit(logits.presence)
    shift = logits.sentiments - View.of(table, texts, aspects).log_sentiments
    said = softmax(np.log(sentiments_of(table) + 1e-3) + shift[rows, columns], axis=1)
    moved = {"confidence": presence[rows, columns], **dict(zip(SENTIMENTS, said.T, strict=True))}
    kept = pa.table({name: moved.get(name, table[name]) for name in LABELS.names}).cast(LABELS)

    lacking = presence[:, :-1] > _WORTH_A_ROW
    lacking[rows[columns < len(aspects)], columns[columns < len(aspects)]] = False
    no_spans = dict.fromkeys(("target_start", "target_end", "opinion_start", "opinion_end"), 0)
    added = (
        {"sentence": texts[row], "aspect": aspects[column], "confidence": presence[row, column]}
        | dict(zip(SENTIMENTS, softmax(logits.sentiments[row, column]), strict=True))
        | no_spans
        for row, column in np.argwhere(lacking)
    )
    return pa.concat_tables([kept, label_table(added)])


def overruled(table: pa.Table, told: pa.Table) -> pa.Table:
    """`told` has the last word on its sentences. What it leaves blank is taken from `table`."""
    theirs = pc.is_in(table["sentence"], told["sentence"].combine_chunks())
    guessed = by_sentence(table.filter(theirs))
    rows = [
        row
        for sentence, given in by_sentence(told).items()
        for row in _completed(given, guessed.get(sentence, []))
    ]
    return pa.concat_tables([table.filter(pc.invert(theirs)), label_table(rows)])


def _completed(given: list[Row], guessed: list[Row]) -> list[Row]:
    # Labels on targets alone say nothing of aspects, so the teachers' aspects stand.
    if all(row["aspect"] is None for row in given):
        return _retargeted(given, guessed) if guessed else given
    rows = []
    for row in given:
        alike = [it for it in guessed if it["aspect"] == row["aspect"]]
        alike.sort(key=lambda it: it["target_start"] != row["target_start"])
        if row["aspect"] == UNLISTED and not row["confidence"]:
            continue
        known = {name: value for name, value in row.items() if value is not None}
        rows.append((alike[0] if alike else {}) | known)
    # "No aspect" leaves open whether the sentence judges something else.
    if not any(row.get("aspect") == UNLISTED for row in rows):
        rows += [it for it in guessed if it["aspect"] == UNLISTED]
    return rows or given


def _retargeted(given: list[Row], guessed: list[Row]) -> list[Row]:
    rows, rest = [], list(guessed)
    for row in given:
        start, end = row["target_start"] or 0, row["target_end"] or 0
        same = [
            it
            for it in guessed
            if (it["target_start"] or 0) < end and start < (it["target_end"] or 0)
        ]
        own = {
            name: value for name, value in row.items() if value is not None and name != "confidence"
        }
        rows += [it | own for it in same] or [row | {"aspect": UNLISTED}]
        rest = [it for it in rest if it not in same]
    return rows + rest
