"""The stages that the benchmark adds around the training of our own recipes."""

from pathlib import Path

from absa_core.common.stage import Job, Report

SAMPLE_FILE = "sample.parquet"


def sample_reviews(job: Job, reviews: Path, count: int, *, seed: int) -> Report:
    """Draw reviews at random, and keep nothing of them but the text."""
    import random

    from absa_core.benchmarks.examples import review_texts
    from absa_core.storage.columns import write_columns

    texts = review_texts(reviews)
    random.Random(seed).shuffle(texts)
    write_columns(job.out / SAMPLE_FILE, text=texts[:count])
    return Report()


def score_sentences(job: Job, model: Path, task: str, test: Path) -> Report:
    """Score a packaged model's aspects, or its sentiments, on labelled sentences."""
    from absa_core.benchmarks.examples import sentence_examples
    from absa_core.benchmarks.outcome import Outcome
    from absa_core.inference.model import load

    classify = load(model).classify
    texts, gold = sentence_examples(test, task)
    Outcome.of(lambda some: classify(some)[task].to_pylist(), texts, gold).write(job.out)
    return Report()


def learn_targets(
    job: Job,
    recipe: str,
    train: Path,
    test: Path,
    vectors: Path,
    unlabelled: Path | None,
    *,
    seed: int,
) -> Report:
    """Train the co-attention network on labelled targets, and score it on others."""
    from absa_core.benchmarks.baselines.target_task import Target
    from absa_core.benchmarks.examples import review_texts, target_examples
    from absa_core.benchmarks.outcome import Outcome
    from absa_core.training.targets.supervised import train_targets

    model = train_targets(
        train,
        vectors=vectors,
        recipe=recipe,
        seed=seed,
        unlabelled=review_texts(unlabelled) if unlabelled else None,
        threads=job.threads,
        device=job.device,
    )

    def predict(targets: list[Target]) -> list[str]:
        texts, starts, ends = zip(*targets, strict=True)
        return model.predict(texts, starts, ends)

    Outcome.of(predict, *target_examples(test)).write(job.out)
    return Report()
