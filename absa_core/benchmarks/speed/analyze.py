"""`model.analyze` beside the two transformers that a user would otherwise run on each sentence."""

import copy
import random
import warnings
from functools import partial
from pathlib import Path

from absa_core.benchmarks.plan import RESTAURANT
from absa_core.benchmarks.speed.timing import Comparison, Setup, Timing, isolated, seconds_of
from absa_core.benchmarks.speed.train_time import trained_model

PEER_SENTENCES = 500
WARM_UP = 20


def analyze(setup: Setup, recipe: str = "best") -> list[Comparison]:
    """Seconds for 1,000 sentences: ours from raw reviews to the table, the peers on a sample."""
    reviews = setup.data.beside_corpus(RESTAURANT, "more-reviews.parquet")
    model = setup.model or trained_model(setup, recipe)
    (seconds, count, sample), peak = isolated(_time_model, model, reviews, setup)
    size = sum(file.stat().st_size for file in model.rglob("*") if file.is_file()) / 2**20
    ours = Timing("analyze", 1000 * seconds / count, peak, {"sentences": count, "model_mb": size})
    comparisons = []
    for name, fastest in (("float32", False), ("at their fastest", True)):
        each, peak = isolated(_time_transformers, sample, setup.threads, fastest)
        seconds = 1000 * sum(each.values()) / len(sample)
        comparisons.append((ours, Timing(f"MiniLM + DistilBERT, {name}", seconds, peak, each)))
    return comparisons


def _time_model(folder: Path, reviews: Path, setup: Setup) -> tuple[float, int, list[str]]:
    """Return the seconds, the number of sentences, and a sample of them."""
    import time

    from absa_core.benchmarks.examples import review_texts
    from absa_core.inference.model import load

    model, texts = load(folder), review_texts(reviews)
    model.analyze(texts[:WARM_UP], threads=setup.threads)
    started = time.perf_counter()
    opinions = model.analyze(texts, threads=setup.threads)
    seconds = time.perf_counter() - started
    keys = ["row", "sentence_start", "sentence"]
    distinct = opinions.group_by(keys, use_threads=False).aggregate([])["sentence"].drop_null()
    rows = random.Random(setup.seed).sample(
        range(len(distinct)), min(len(distinct), PEER_SENTENCES)
    )
    return seconds, len(distinct), distinct.take(rows).to_pylist()


def _time_transformers(sentences: list[str], threads: int, fastest: bool) -> dict[str, float]:
    """Each reads length-sorted batches with no padding. The fastest precision is found by trial."""
    import torch

    from absa_core.benchmarks.baselines.teachers import CLASSIFIER, ENCODER
    from absa_core.teaching.pretrained import Encoder, load_pretrained, logits, mean_pooled

    torch.set_num_threads(threads)
    seconds = {}
    for name, head in ((ENCODER, mean_pooled), (CLASSIFIER, logits)):
        tokenizer, network = load_pretrained(name, classifier=head is logits)
        networks = {"float32": network}
        if fastest:
            networks["bfloat16"] = copy.deepcopy(network).bfloat16()
            with warnings.catch_warnings(action="ignore"):  # torch.ao announces a future move
                networks["int8"] = torch.ao.quantization.quantize_dynamic(
                    network, {torch.nn.Linear}
                )
        readers = {key: Encoder(tokenizer, it, head, "cpu") for key, it in networks.items()}
        trials = {
            key: min(seconds_of(partial(reader.encode, sentences[:WARM_UP])) for _ in range(2))
            for key, reader in readers.items()
        }
        chosen = min(trials, key=trials.__getitem__)
        seconds[f"{name}, {chosen}"] = seconds_of(partial(readers[chosen].encode, sentences))
    return seconds
