"""Whether planted complaints come out as reasons, and quotes to judge the reasons' names by.

    python -m absa_core.benchmarks.reasons OPINIONS --plant MODEL
    python -m absa_core.benchmarks.reasons OPINIONS

OPINIONS is what MODEL found in the reviews. Each complaint of one --part of `reasons.yaml` is added
to 1% of the reviews as a sentence of its own, in ten wordings. Without --plant, it prints 20 random
quotes under each of the ten leading complaints.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from absa_core.inference.model import Model, load
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.report.reasons import find_reasons
from absa_core.report.source import as_opinions
from absa_core.report.tally import ReviewFacts, tally

PARTS = ("dev", "dev-2", "dev-3", "dev-laptop", "test")
SHARE = 0.01
REASONS, QUOTES = 10, 20


def planted_complaints(part: str) -> dict[str, list[str]]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())[part])


def recover(
    facts: ReviewFacts, model: Model, complaints: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """For each complaint, the reason that holds most of its reviews.

    `found` is the share of them that it holds, and `seen` the share in which the model finds any
    complaint. `others` counts the reason's reviews that were not planted.
    """
    random, size = np.random.default_rng(0), max(round(SHARE * len(facts.reviews)), 1)
    parts: list[pd.DataFrame] = []
    for complaint, wordings in complaints.items():
        said = tally(model.analyze(list(wordings)), None, None, keep_duplicates=True).findings
        hosts = random.choice(facts.reviews.index, size, replace=False)
        places = pd.DataFrame({"review": hosts, "wording": np.arange(size) % len(wordings)})
        rows = places.merge(said.rename(columns={"review": "wording"}), on="wording")
        # After the review's own sentences, and those planted before.
        offsets = rows.filter(regex="_(start|end)$") + (len(parts) + 1) * MAX_REVIEW_CHARS
        parts.append(rows.assign(planted=complaint, **offsets))
    findings = pd.concat([facts.findings, *parts], ignore_index=True)
    reasons = find_reasons(replace(facts, findings=findings))
    table = reasons.table
    telling = table.index[(table["sentiment"] == "negative") & ~table["vague"]]
    findings["reason"] = reasons.members[reasons.members.isin(telling)]
    results = []
    for complaint, rows in findings.groupby("planted", sort=False):
        complaining = rows["review"][rows[["sentiment", "tone"]].isin(["negative"]).any(axis=1)]
        result = {"planted": complaint, "seen": complaining.nunique() / size, "found": 0.0}
        if len(held := rows.groupby("reason")["review"].nunique()):
            best = table.iloc[int(held.idxmax())]
            result |= {"found": held.max() / size, "others": best["reviews"] - held.max()}
            result |= {"reason": best["reason"], "aspect": best["aspect"]}
        results.append(result)
    return pd.DataFrame(results)


def quotes(facts: ReviewFacts, seed: int = 0) -> pd.DataFrame:
    reasons = find_reasons(facts)
    leading = reasons.table[reasons.table["sentiment"] == "negative"].head(REASONS)
    rows = facts.findings[["review", "sentence"]].assign(label=reasons.members)
    rows = rows.drop_duplicates(["label", "review"]).sample(frac=1, random_state=seed)
    named = leading[["aspect", "reason", "reviews"]].rename_axis("label").reset_index()
    return named.merge(rows.groupby("label").head(QUOTES), on="label")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opinions", type=Path)
    parser.add_argument("--plant", type=Path, metavar="MODEL")
    parser.add_argument("--part", choices=PARTS, default="test")
    parser.add_argument("--seed", type=int, default=0, help="of the sample of quotes")
    args = parser.parse_args()
    facts = tally(as_opinions(args.opinions), None, None, keep_duplicates=False)
    if args.plant:
        print(recover(facts, load(args.plant), planted_complaints(args.part)).round(2).to_string())
    else:
        for _, rows in quotes(facts, args.seed).groupby("label"):
            print("\n{reason} ({aspect}, {reviews} reviews)".format_map(rows.iloc[0]))
            print(*(f"  {' '.join(it.split())}" for it in rows["sentence"]), sep="\n")


if __name__ == "__main__":
    main()
