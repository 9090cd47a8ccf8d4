"""Measure which sentences teach most, and the most that a language model could add.

    python -m absa_core.benchmarks.teaching --data DIR --scratch DIR

The teachers read each domain's dev sentences once. These are then halved at random, many times:
some of one half are labelled, and the teachers' combined table is scored on the other half.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Concatenate

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from absa_core.audit.informative import most_informative
from absa_core.benchmarks.data import Data
from absa_core.benchmarks.domains import trained
from absa_core.benchmarks.reuse import ReusingRunner
from absa_core.common.stage import Job, P, Report
from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.audit_sheet import NO_ASPECT, sentence_key
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import SENTIMENTS, LabelledSet, LabelledText, Seeds
from absa_core.teaching.disputes import most_disputed
from absa_core.teaching.encoded import Encoded
from absa_core.teaching.labelled import as_table
from absa_core.teaching.language_model.replay import replayed
from absa_core.teaching.table import LABELS, LABELS_FILE, UNLISTED
from absa_core.text.rules import TextRules
from absa_core.training.stages.combine import combine
from absa_core.training.stages.judge import JUDGED_FILE
from absa_core.training.stages.shortlist import ALL_FOLDER

DEV_SENTENCES = 800


@dataclass(frozen=True)
class Teachers:
    """`read` is the folder of the stage `read_labels`, and `embedding` that of `embed`."""

    read: Path
    embedding: Path
    seeds: Seeds
    settings: Settings

    def opinions(self, told: pa.Table) -> pd.DataFrame:
        """What the teachers say of every sentence, once `told` has overruled and adapted them."""
        with tempfile.TemporaryDirectory() as scratch:
            job = Job(out := Path(scratch), 1, "cpu")
            pq.write_table(told, extra := out / "extra.parquet")
            (sample := out / "sample").mkdir()
            (sample / ALL_FOLDER).symlink_to(self.read.absolute())
            TextRules.read(self.read).write(sample)
            folders = sample, self.read, self.embedding
            combine(job, *folders, None, [extra], self.seeds, self.settings.combine)
            rows = pq.read_table(out / LABELS_FILE).to_pandas()
        rows = rows[
            rows.aspect.ne(UNLISTED) & (rows.confidence >= self.settings.decode.min_aspect_score)
        ]
        said = rows[list(SENTIMENTS)].fillna(0)
        return rows.assign(
            sentiment=said.idxmax(axis=1), sureness=rows.confidence * said.max(axis=1)
        )

    @cached_property
    def disputed(self) -> list[str]:
        judged = pq.read_table(self.read / JUDGED_FILE)
        return most_disputed(Encoded.read(self.read), judged, list(self.seeds.aspects))


def f1(opinions: pd.DataFrame, gold: Sequence[LabelledText]) -> float:
    """Of the pairs of an aspect and a sentiment, in percent."""
    true = {(item.text, it.aspect, it.sentiment) for item in gold for it in item.labels}
    rows = opinions[opinions.sentence.isin([it.text for it in gold])]
    said = set(zip(rows.sentence, rows.aspect.str.lower(), rows.sentiment, strict=True))
    return 200 * len(true & said) / (len(true) + len(said))


def trials(
    teachers: Teachers, dev: Sequence[LabelledText], labels: int, splits: int
) -> Iterator[dict[str, float]]:
    """For each split, the F1 on the held-out half after each way of teaching."""
    known = {it.text: it for it in dev}
    untaught, aspects = teachers.opinions(LABELS.empty_table()), teachers.seeds.described()
    # As an audit sees them: each sentence by its least sure opinion.
    answers = untaught.sort_values("sureness").drop_duplicates("sentence").set_index("sentence")
    for seed in range(splits):
        texts = np.random.default_rng(seed).permutation(sorted(teachers.disputed)).tolist()
        pool, held = texts[::2], [known[it] for it in texts[1::2]]
        offered = answers.reindex(pool).fillna({"aspect": NO_ASPECT})
        offered = offered.assign(key=list(map(sentence_key, pool))).reset_index()
        chosen = {
            "random": pool[:labels],
            "least sure": offered.nsmallest(labels, "sureness").sentence,
            "informative": most_informative(offered, labels, seed).sentence,
        }
        names = list(teachers.seeds.aspects)
        tables = {
            way: as_table(LabelledSet("opinions", tuple(known[it] for it in picked)), names)
            for way, picked in chosen.items()
        }
        disputed = [known[it] for it in teachers.disputed if it in pool]
        replay = teachers.opinions(replayed(disputed, aspects, len(pool) // 2))
        yield {
            "no labels": f1(untaught, held),
            **{way: f1(teachers.opinions(table), held) for way, table in tables.items()},
            "replay": f1(replay, held),
            "offered half": f1(untaught, disputed),
            "offered half, replay": f1(replay, disputed),
        }


def teachers_of(data: Data, domain: str, run: ReusingRunner) -> Teachers:
    """From a training with labels, which `benchmarks.domains` may have left in the same folder."""
    folders = {}

    class Noting(ReusingRunner):
        def __call__(
            self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
        ) -> Path:
            folders[stage.__name__] = folder = run(stage, *args, **kwargs)
            return folder

    settings = Settings.of(DEFAULT_RECIPE)
    trained(Noting(run.root), data, domain, settings, 0, DEV_SENTENCES)
    seeds = read_seeds(data.file(f"{domain}/aspects.yaml"))
    return Teachers(folders["read_labels"], folders["embed"], seeds, settings)


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    """Each domain's means, and the gain over random sentences with its spread over the splits."""
    gains = (scores["informative"] - scores["random"]).groupby(scores.domain, sort=False)
    means = scores.groupby("domain", sort=False).mean()
    return means.assign(**{"gain over random": gains.mean(), "its spread": gains.std()}).round(1).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("domains", nargs="*", default=("restaurant", "laptop", "groceries"))
    add("--data", type=Path, required=True)
    add("--scratch", type=Path, required=True, help="resumed from; empty it after changing code")
    add("--labels", type=int, default=50)
    add("--splits", type=int, default=10)
    add("--threads", type=int)
    args = parser.parse_args()
    args.scratch.mkdir(parents=True, exist_ok=True)
    data, rows = Data(args.data), list[dict[str, object]]()
    run = ReusingRunner(args.scratch, resolve_runtime(args.threads, "cpu")[0])
    for domain in args.domains:
        dev = read_labelled(data.file(f"{domain}/opinions-dev.jsonl")).texts
        found = trials(teachers_of(data, domain, run), dev, args.labels, args.splits)
        rows += [{"domain": domain, **it} for it in found]
    print(summary(pd.DataFrame(rows)).to_string())


if __name__ == "__main__":
    main()
