"""The stages that train and score a baseline. With no `choice`, they search its grid on dev."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa_core.common.stage import Job, Report, Runner
from absa_core.config import PhraseSettings, TextSettings, TopicSettings
from absa_core.records import Seeds
from absa_core.training.stages.embed import embed
from absa_core.training.stages.phrases import phrases
from absa_core.training.stages.tokenize import tokenize

if TYPE_CHECKING:
    from absa_core.benchmarks.baselines.interface import Baseline

# The topic embedding with every term but the local context switched off is a plain skip-gram.
SKIP_GRAM = TopicSettings(
    warm_up_epochs=6, epochs=1, document_weight=0, topic_weight=0, grown_seeds=0
)

Labelled = tuple[list[Any], list[str]]


def skip_gram(run: Runner, reviews: Path, seeds: Seeds, *, seed: int) -> tuple[Path, Path]:
    """Return the folders of the ingested reviews' sentences and of the baselines' word vectors."""
    corpus = run(tokenize, reviews, TextSettings())
    mined = run(phrases, corpus, PhraseSettings())
    return corpus, run(embed, corpus, mined, seeds, SKIP_GRAM, None, seed=seed)


def seed_baseline(
    job: Job,
    system: str,
    task: str,
    reviews: Path,
    corpus: Path,
    vectors: Path,
    seeds: Seeds,
    dev: Path,
    test: Path,
    *,
    choice: Mapping[str, Any] | None,
    seed: int,
) -> Report:
    """Train a baseline from seed words, and score it on labelled sentences."""
    from absa_core.benchmarks.baselines.registry import FROM_SEEDS
    from absa_core.benchmarks.baselines.seed_task import SeedTask
    from absa_core.benchmarks.examples import sentence_examples, sentence_texts
    from absa_core.topics.embedding import Embedding

    given = SeedTask(task, sentence_texts(reviews, corpus), seeds, Embedding.read(vectors), seed)
    labelled = sentence_examples(dev, task), sentence_examples(test, task)
    return _fit_and_score(job, FROM_SEEDS[system], given, choice, *labelled)


def target_baseline(
    job: Job,
    system: str,
    train: Path,
    dev: Path | None,
    test: Path,
    vectors: Path,
    *,
    choice: Mapping[str, Any] | None,
    seed: int,
) -> Report:
    """Train a baseline on labelled targets, and score it on others."""
    from absa_core.benchmarks.baselines.registry import FROM_TARGETS
    from absa_core.benchmarks.examples import target_examples, target_task

    task = target_task(train, dev, test, vectors, seed)
    return _fit_and_score(job, FROM_TARGETS[system], task, choice, task.dev, target_examples(test))


def _fit_and_score(
    job: Job,
    baseline: "Baseline[Any, Any]",
    task: object,
    choice: Mapping[str, Any] | None,
    dev: Labelled,
    test: Labelled,
) -> Report:
    from absa_core.benchmarks.baselines.interface import every_choice, search
    from absa_core.benchmarks.outcome import Outcome, percent_scores
    from absa_core.common.tensors import torch_threads

    def judge(predicted: list[str]) -> float:
        # Dev and test differ in their mix of classes, so accuracy alone would mislead.
        scores = percent_scores(dev[1], predicted)
        return (scores["accuracy"] + scores["macro_f1"]) / 2

    with torch_threads(job.threads):
        choices = [choice] if choice else every_choice(baseline.GRID)
        best = search(baseline, task, choices, dev[0], judge)
        replace(Outcome.of(best.predict, *test), choice=dict(best.choice)).write(job.out)
    return Report(metrics={"dev_score": best.dev_score})
