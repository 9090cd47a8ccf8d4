"""Draw the sentences of an audit: a random part to measure, an informative part to teach."""

import warnings
from collections.abc import Collection
from hashlib import blake2b

import numpy as np
import pandas as pd
import pyarrow as pa

from absa_core.audit.informative import most_informative
from absa_core.errors import InputError
from absa_core.readers.labels.audit_sheet import COLUMNS, NO_ASPECT, sentence_key


def part_of(key: str) -> str:
    """The only part in which a sentence can be drawn, so the parts of no two sheets ever mix."""
    return "measure" if blake2b(key.casefold().encode()).digest()[0] % 2 else "teach"


def draw_audit(
    opinions: pa.Table, *, measure: int, teach: int, seed: int, checked: Collection[str] = ()
) -> pd.DataFrame:
    """The rows of an audit sheet, leaving out the sentences whose key is among `checked`."""
    if min(measure, teach, seed) < 0 or not measure + teach:
        raise InputError("Ask for at least one sentence, and give no negative number.")
    columns = ["review_id", "duplicate_of", "status", "sentence", "aspect", "sentiment"]
    rows = opinions.select([*columns, "aspect_score", "sentiment_score"]).to_pandas()
    rows = rows[rows["status"].isin(["ok", "no_aspect"]) & rows["duplicate_of"].isna()]
    rows = rows.dropna(subset="sentence")
    rows = rows.assign(
        key=[sentence_key(text) for text in rows["sentence"].tolist()],
        aspect=rows["aspect"].fillna(NO_ASPECT),
        sureness=rows[["aspect_score", "sentiment_score"]].min(axis=1),
    )
    rows = rows[~rows["key"].isin(set(checked))].drop_duplicates(["key", "aspect", "sentiment"])
    if rows.empty:
        raise InputError("There is no unchecked sentence to draw. Analyze more reviews first.")

    rng = np.random.default_rng(seed)
    sentences = rows.sort_values("sureness", kind="stable").drop_duplicates("key")
    sentences = sentences.sample(frac=1, random_state=rng)
    for_measuring = np.array([part_of(key) == "measure" for key in sentences["key"].tolist()])
    drawn = pd.concat(
        [
            sentences[for_measuring].head(measure).assign(part="measure"),
            most_informative(sentences[~for_measuring], teach, seed).assign(part="teach"),
        ]
    )
    if len(drawn) < measure + teach:
        warnings.warn(
            f"Only {len(drawn)} of the {measure + teach} sentences asked for could be drawn.",
            stacklevel=2,
        )
    answers = rows[["key", "aspect", "sentiment"]].rename(
        columns={"aspect": "model_aspect", "sentiment": "model_sentiment"}
    )
    sheet = drawn[["part", "key", "sentence", "review_id"]].merge(answers, on="key")
    sheet = sheet.rename(columns={"sentence": "text"}).reindex(columns=list(COLUMNS))
    return sheet.astype("string").fillna("")
