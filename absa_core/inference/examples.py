"""The stage that quotes a few of a new model's opinions, to judge its aspects by."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa_core.common.stage import Job, Report
from absa_core.inference.stage import loaded, sample_texts
from absa_core.records import POLARITIES

if TYPE_CHECKING:
    import pyarrow as pa

Examples = dict[str, list[dict[str, Any]]]

EACH_SIDE = 2
_FILE = "examples.json"
_SAMPLE_CHARS = 100_000
_READABLE_CHARS = range(25, 121)


def examples(job: Job, reviews: Path, model: Path) -> Report:
    """Find the clearest praise and complaints on each aspect, in a sample of the reviews."""
    texts, scorer = sample_texts(reviews), loaded(model)
    step = 1 + sum(map(len, texts)) // _SAMPLE_CHARS
    found = clearest(scorer.analyze(texts[::step], threads=job.threads), scorer.aspects)
    (job.out / _FILE).write_text(json.dumps(found))
    return Report()


def read_examples(folder: Path) -> Examples:
    return dict(json.loads((folder / _FILE).read_bytes()))


def clearest(opinions: "pa.Table", aspects: list[str]) -> Examples:
    """The surest first, in sentences of a readable length, and each about another target."""

    def rank(row: dict[str, Any]) -> tuple[bool, float]:
        sureness = row["aspect_score"] * row["sentiment_score"]
        return len(row["sentence"]) not in _READABLE_CHARS, -sureness

    shown = ["sentiment", "sentence", "target", "opinion"]
    rows = opinions.select([*shown, "aspect", "aspect_score", "sentiment_score"]).to_pylist()
    chosen: dict[tuple[str, str], dict[str, dict[str, Any]]] = {
        (aspect, side): {} for aspect in aspects for side in POLARITIES
    }
    for row in sorted((it for it in rows if it["sentiment"] in POLARITIES), key=rank):
        by_target = chosen[row["aspect"], row["sentiment"]]
        quoted = any(it["sentence"] == row["sentence"] for it in by_target.values())
        if len(by_target) < EACH_SIDE and not quoted:
            target = (row["target"] or row["sentence"]).casefold()
            by_target.setdefault(target, {name: row[name] for name in shown})
    return {
        aspect: [row for side in POLARITIES for row in chosen[aspect, side].values()]
        for aspect in aspects
    }
