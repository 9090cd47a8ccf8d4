"""What suggested seeds add to aspect names, and what an audit's 200 labels add to those.

    python -m absa_core.benchmarks.workbench --data DIR --scratch DIR

Each seed trains three models on 1,500 reviews without ratings: from the aspects' names, from the
names with the words that `absa seeds` suggests, and from those with labels. The dev sentences are
cut as an audit cuts them. `absa audit` draws from the teaching half, the dev labels stand in for
the person who checks, and every model is scored on the measuring half.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from absa_core.audit.corrections import Corrections
from absa_core.audit.drawing import draw_audit, part_of
from absa_core.benchmarks.data import Data
from absa_core.benchmarks.plan import SAMPLES, BenchmarkSet
from absa_core.benchmarks.recipe_stages import SAMPLE_FILE, sample_reviews
from absa_core.benchmarks.reuse import ReusingRunner
from absa_core.config import DEFAULT_RECIPE, RECIPES, Settings
from absa_core.evaluation import evaluate
from absa_core.inference.model import Model, load
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.audit_sheet import Checked, sentence_key
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.reviews.api import read_reviews
from absa_core.records import LabelledSet
from absa_core.seeds.advice import advise
from absa_core.training.graph import run_stages

LABELS = 200
SCORES = {
    "sentences": ("aspect_accuracy", "sentiment_accuracy"),
    "opinions": ("aspect_f1", "aspect_sentiment_f1"),
}


def measure_gains(
    data: Data, dataset: BenchmarkSet, settings: Settings, seeds: int, scratch: Path
) -> Iterator[dict[str, object]]:
    """A row of scores, in percent, for each seed and each of the three models."""
    run = ReusingRunner(scratch)
    sample = run(sample_reviews, data.reviews(dataset), dataset.sample or 0, seed=0)
    reviews, ingested = read_reviews(sample / SAMPLE_FILE), sample / "reviews.parquet"
    pq.write_table(reviews, ingested)
    given = read_seeds(data.aspects(dataset))
    names = replace(given, aspects=dict.fromkeys(given.aspects, ()))
    suggested = advise(reviews, names, settings).added_to(names)
    dev = {kind: read_labelled(data.beside_corpus(dataset, f"{kind}-dev.jsonl")) for kind in SCORES}

    for seed in range(seeds):
        labels = None
        for title, words in (("names", names), ("suggested", suggested), ("labels", suggested)):
            folder = run_stages(run, ingested, words, settings, seed=seed, labels=labels)
            model = load(folder / "model")
            if title == "suggested":
                labels = _audit(model, _half(dev["opinions"], "teach"), folder / "audit", seed)
            metrics = {kind: evaluate(model, _half(dev[kind], "measure")).metrics for kind in dev}
            scores = {name: 100 * metrics[kind][name] for kind in dev for name in SCORES[kind]}
            yield {"dataset": dataset.name, "model": title, **scores}


def _half(labelled: LabelledSet, part: str) -> LabelledSet:
    texts = tuple(it for it in labelled.texts if part_of(sentence_key(it.text)) == part)
    return replace(labelled, texts=texts)


def _audit(model: Model, pool: LabelledSet, folder: Path, seed: int) -> Path | None:
    opinions = model.analyze([item.text for item in pool.texts])
    rows = dict(zip(opinions["review_id"].to_pylist(), opinions["row"].to_pylist(), strict=True))
    drawn = draw_audit(opinions, measure=0, teach=LABELS, seed=seed)["review_id"]
    items = (pool.texts[rows[review_id]] for review_id in drawn)
    corrections = Corrections(folder)
    corrections.keep(Checked("teach", item.text, item.labels, "") for item in items)
    return corrections.path("teach")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--scratch", type=Path, required=True, help="resumed from; empty it after changing the code"
    )
    parser.add_argument("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    data, settings = Data(args.data), Settings.of(args.recipe)
    runs = (measure_gains(data, it, settings, args.seeds, args.scratch) for it in SAMPLES)
    scores = pd.DataFrame([row for rows in runs for row in rows])
    print(
        scores.groupby(["dataset", "model"], sort=False).agg(["mean", "std"]).round(1).to_string()
    )


if __name__ == "__main__":
    main()
