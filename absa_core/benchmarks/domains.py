"""Score `analyze` in several domains, from seed words alone, and list its errors.

    python -m absa_core.benchmarks.domains --data DIR --scratch DIR

Settings are chosen by the mean over the five English dev sets, which is what this prints unless
told otherwise. The errors go to `errors.csv` in the scratch folder; those of test sets do not.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from absa_core.benchmarks.data import Data
from absa_core.benchmarks.reuse import ReusingRunner
from absa_core.config import DEFAULT_RECIPE, RECIPES, Settings, resolve_runtime
from absa_core.evaluation import evaluate
from absa_core.inference.model import Model, load
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_core.records import LabelledSet
from absa_core.training.graph import run_stages

ENGLISH_DOMAINS = ("restaurant", "laptop", "airline", "clothing", "groceries")
SCORES = {
    "aspect_sentiment_f1": "F1",
    "aspect_sentiment_precision": "precision",
    "aspect_sentiment_recall": "recall",
    "aspect_f1": "aspect F1",
    "target_f1": "target F1",
    "neutral_recall": "neutral recall",
    "aspect_calibration_error": "aspect ECE",
    "sentiment_calibration_error": "sentiment ECE",
}


def trained(
    run: ReusingRunner, data: Data, domain: str, settings: Settings, seed: int, labels: int = 0
) -> Model:
    """`labels` is how many of the dev set's sentences teach the model."""
    reviews = run(ingest, [data.file(f"{domain}/reviews.parquet")], ReadOptions(), [])
    seeds, taught = read_seeds(data.file(f"{domain}/aspects.yaml")), None
    if labels:
        lines = data.file(f"{domain}/opinions-dev.jsonl").read_bytes().splitlines(keepends=True)
        order = np.random.default_rng(0).permutation(len(lines))[:labels]
        taught = run.root / f"{domain}-{labels}.jsonl"
        taught.write_bytes(b"".join(lines[it].rstrip() + b"\n" for it in order))
    folder = run_stages(run, reviews / REVIEWS_FILE, seeds, settings, seed=seed, labels=taught)
    return load(folder / "model")


def verdicts(model: Model, labelled: LabelledSet) -> Iterator[dict[str, object]]:
    """A row for each pair of an aspect and a sentiment that is labelled or found."""
    found: list[set[tuple[str | None, str | None]]] = [set() for _ in labelled.texts]
    for row in model.analyze([it.text for it in labelled.texts]).to_pylist():
        if row["aspect"]:
            found[row["row"]].add((row["aspect"], row["sentiment"]))
    for item, said in zip(labelled.texts, found, strict=True):
        true = {(it.aspect, it.sentiment) for it in item.labels}
        for pair in sorted(true | said):
            facts = {"labelled": pair in true, "found": pair in said, "text": item.text}
            yield {"aspect": pair[0], "sentiment": pair[1], **facts}


def triplet_f1(model: Model, file: Path) -> float:
    """Of the exact target and its sentiment, with opinion words that overlap the label's."""
    items = [json.loads(line) for line in file.read_bytes().splitlines()]
    rows = (
        model.analyze([it["text"] for it in items]).to_pandas().dropna(subset=["aspect", "target"])
    )
    rows = rows.drop_duplicates(["row", "target_start", "sentiment", "opinion_start"])
    hits = sum(
        any(
            (it["start"], it["end"], it["sentiment"])
            == (row.target_start, row.target_end, row.sentiment)
            and it["opinion_start"] < row.opinion_end
            and row.opinion_start < it["opinion_end"]
            for it in items[row.row]["triplets"]
        )
        for row in rows.itertuples()
    )
    return 2 * hits / (len(rows) + sum(len(it["triplets"]) for it in items))


def scores_of(model: Model, data: Data, domain: str, part: str) -> dict[str, float]:
    """In percent."""
    metrics = evaluate(model, read_labelled(data.file(f"{domain}/opinions-{part}.jsonl"))).metrics
    scores = {title: metrics[name] for name, title in SCORES.items() if name in metrics}
    if "target F1" in scores and (file := data.root / domain / f"triplets-{part}.jsonl").exists():
        scores["triplet F1"] = triplet_f1(model, file)
    if (file := data.root / domain / f"sentences-{part}.jsonl").exists():
        metrics = evaluate(model, read_labelled(file)).metrics
        scores |= {f"classify {it}": metrics[f"{it}_accuracy"] for it in ("aspect", "sentiment")}
    return {name: 100 * value for name, value in scores.items()}


def by_aspect(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs.assign(right=pairs.labelled & pairs.found)
    counts = pairs.groupby(["domain", "aspect"])[["labelled", "found", "right"]].sum()
    shares = {"precision": counts.right / counts.found, "recall": counts.right / counts.labelled}
    return pd.concat([counts.labelled, 100 * pd.DataFrame(shares)], axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("domains", nargs="*", default=ENGLISH_DOMAINS)
    add("--data", type=Path, required=True)
    add(
        "--scratch", type=Path, required=True, help="resumed from; empty it after changing the code"
    )
    add("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE)
    add("--set", action="append", default=[], metavar="NAME=VALUE")
    add("--part", choices=("dev", "test"), default="dev")
    add("--labels", type=int, default=0, help="teach with so many dev sentences; needs --part test")
    add("--seeds", type=int, default=1)
    add("--threads", type=int)
    args = parser.parse_args()
    if args.labels and args.part == "dev":
        parser.error("--labels takes sentences from the dev set, so give --part test.")
    args.scratch.mkdir(parents=True, exist_ok=True)
    data, run = (
        Data(args.data),
        ReusingRunner(args.scratch, resolve_runtime(args.threads, "cpu")[0]),
    )
    settings = Settings.of(args.recipe, dict(it.split("=", 1) for it in args.set))
    rows, pairs = [], []
    for domain in args.domains:
        for seed in range(args.seeds):
            model = trained(run, data, domain, settings, seed, args.labels)
            rows.append({"domain": domain, **scores_of(model, data, domain, args.part)})
        if args.part == "dev":
            dev = read_labelled(data.file(f"{domain}/opinions-dev.jsonl"))
            pairs += [{"domain": domain, **it} for it in verdicts(model, dev)]
    if pairs:
        table = pd.DataFrame(pairs)
        table[table.labelled != table.found].to_csv(args.scratch / "errors.csv", index=False)
        print(by_aspect(table).round().to_string(), end="\n\n")
    scores = pd.DataFrame(rows).groupby("domain", sort=False)
    print(scores.mean().assign(**{"F1 spread": scores["F1"].std()}).round(1).T.to_string())
    print(f"\nMean F1: {scores['F1'].mean().mean():.1f}")


if __name__ == "__main__":
    main()
