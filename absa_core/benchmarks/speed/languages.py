"""What the multilingual models cost beside the English ones."""

import time
from pathlib import Path

from absa_core.benchmarks.plan import RESTAURANT, BenchmarkSet
from absa_core.benchmarks.speed.skip_gram import time_gensim
from absa_core.benchmarks.speed.timing import Comparison, Setup, Timing, isolated
from absa_core.benchmarks.speed.train_time import timed_training, trained_model

FRENCH = BenchmarkSet("restaurant-fr", (), corpus="restaurant-fr")
REVIEWS, WARM_UP = 2_000, 20


def french(setup: Setup) -> list[Comparison]:
    """Training beside the peer of the English training, and scoring beside an English model."""
    corpora = setup.data.reviews(FRENCH), setup.data.reviews(RESTAURANT)
    peer = time_gensim(setup, corpora[1])
    training, model = timed_training(setup, "best", FRENCH)
    ours = Timing("analyze, French", *isolated(_scoring, model, corpora[0], setup.threads))
    english = setup.model or trained_model(setup, "best")
    theirs = Timing("analyze, English", *isolated(_scoring, english, corpora[1], setup.threads))
    return [(training, peer), (ours, theirs)]


def _scoring(folder: Path, reviews: Path, threads: int) -> float:
    """Seconds for 100,000 words, since sentences are longer in some languages."""
    from absa_core.benchmarks.examples import review_texts
    from absa_core.inference.model import load

    model, texts = load(folder), review_texts(reviews)[:REVIEWS]
    model.analyze(texts[:WARM_UP], threads=threads)
    started = time.perf_counter()
    model.analyze(texts, threads=threads)
    return 100_000 * (time.perf_counter() - started) / sum(len(it.split()) for it in texts)
