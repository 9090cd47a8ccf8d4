"""Train the joint topic embedding: warm up without topics, then descend all of equation 9."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.common.progress import Progress, no_progress
from absa_core.config import TopicSettings
from absa_core.text.corpus import Corpus
from absa_core.text.vocabulary import RESERVED, Vocabulary
from absa_core.topics import kernel
from absa_core.topics.embedding import Embedding, Topics
from absa_core.topics.kernel import Objective, Text, Weights
from absa_core.topics.seeds import ASPECT, SENTIMENT, grow_seeds, seed_means

Pass = Callable[[Weights, Text, Objective, Ints, float, float, int], Floats]

_NOISE_TABLE = 1 << 18
_MAX_REPEATS = 20


def count_terms(
    corpus: Corpus, phrases: Sequence[str], seeds: Sequence[str], settings: TopicSettings
) -> tuple[Vocabulary, Ragged, Ints]:
    """Return the vocabulary, most frequent first; the sentences in its terms; and their counts."""
    # A mined phrase must not swallow a seed, which would then seem to be missing.
    free = [p for p in phrases if not any(f" {seed} " in f" {p} " for seed in seeds)]
    every = Vocabulary.of([*corpus.words, *free, *seeds])
    merged = every.merge(every.words(corpus))
    counts = np.bincount(merged.values, minlength=len(every))
    order = np.argsort(-counts, kind="stable")
    frequent = order[counts[order] >= settings.min_count][: settings.max_terms]
    vocabulary = Vocabulary.of([*(every.terms[term] for term in frequent), *seeds])
    sentences = vocabulary.merge(vocabulary.words(corpus))
    sentences = sentences.where(sentences.values >= len(RESERVED))
    return vocabulary, sentences, np.bincount(sentences.values, minlength=len(vocabulary))


def train_embedding(
    vocabulary: Vocabulary,
    sentences: Ragged,
    reviews: Ints,
    seeds: Ints,
    settings: TopicSettings,
    *,
    seed: int,
    threads: int,
    sweep: Pass | None = None,
    start: Mapping[str, Floats] | None = None,
    progress: Progress = no_progress,
) -> tuple[Embedding, dict[str, list[float]]]:
    """Return the embedding and its loss curves. With no seeds there are no topic terms.

    `sweep` replaces the compiled pass.
    """
    random = np.random.default_rng(seed)
    counts = np.bincount(sentences.values, minlength=len(vocabulary))
    text = _text(vocabulary, sentences, reviews, counts, settings)
    aspects = int(seeds[seeds[:, 1] == ASPECT, 2].max(initial=0)) + 1
    weights = _weights(vocabulary, text, aspects, settings.dimensions, start or {}, random)
    sweep = sweep or partial(_threaded, threads)
    goal = Objective(
        settings.window,
        settings.negatives,
        float(settings.document_weight),
        float(settings.topic_weight),
        settings.topic_interval,
        aspects,
        2,
        settings.joint,
        seeds[:0],
    )

    def centred() -> Floats:
        vectors: Floats = weights.centres - weights.centres[counts > 0].mean(0)
        return vectors

    # A small corpus is read several times an epoch, or its vectors would stay near their start.
    repeats = min(max(1, settings.min_epoch_tokens // len(sentences.values)), _MAX_REPEATS)
    epochs = settings.warm_up_epochs + settings.epochs
    rates = np.linspace(settings.rate, settings.rate * 1e-4, epochs + 1)
    curves: dict[str, list[float]] = {"local_loss": [], "document_loss": [], "topic_loss": []}
    for epoch in range(epochs):
        if len(seeds) and epoch == settings.warm_up_epochs:
            weights.topics[:] = _first_topics(seeds, weights.centres)
            goal = goal._replace(seeds=seeds)
        elif len(goal.seeds) and settings.grown_seeds:
            grown = grow_seeds(goal.seeds, centred(), vocabulary, counts, settings.grown_seeds)
            goal = goal._replace(seeds=grown)
        order = np.concatenate([_shuffled(len(sentences), random) for _ in range(repeats)])
        losses, steps = sweep(
            weights,
            text,
            goal,
            order,
            rates[epoch],
            rates[epoch + 1],
            int(random.integers(1 << 62)),
        )
        for curve, loss, count in zip(curves.values(), losses, steps, strict=True):
            if count:
                curve.append(float(loss / count))
        progress((epoch + 1) / epochs)

    vectors = np.where(counts[:, None] > 0, centred(), 0)[:, : settings.dimensions]
    for words, phrase in vocabulary.phrases:
        vectors[[word for word in words if not counts[word]]] = vectors[phrase]
    topics = Topics.unstack(weights.topics[:, : settings.dimensions].copy())
    return Embedding(vocabulary, counts, np.ascontiguousarray(vectors), topics, goal.seeds), curves


def _text(
    vocabulary: Vocabulary, sentences: Ragged, reviews: Ints, counts: Ints, settings: TopicSettings
) -> Text:
    shares = np.maximum(counts / counts.sum(), 1e-12)
    ratio = (settings.subsample or 1) / shares
    is_word = np.array([any(map(str.isalnum, term)) for term in vocabulary.terms])
    keep = np.minimum(1, np.sqrt(ratio) + ratio) * is_word
    mass = np.cumsum(counts**0.75 * is_word)
    noise = np.searchsorted(mass, (np.arange(_NOISE_TABLE) + 0.5) / _NOISE_TABLE * mass[-1])
    by_review = np.unique(reviews, return_inverse=True)[1]
    documents = by_review if settings.document == "review" else np.arange(len(sentences))
    return Text(
        sentences.values.astype(np.int32),
        sentences.bounds.astype(np.int64),
        documents.astype(np.int32),
        keep.astype(np.float32),
        noise.astype(np.int32),
    )


def _weights(
    vocabulary: Vocabulary,
    text: Text,
    aspects: int,
    dimensions: int,
    start: Mapping[str, Floats],
    random: np.random.Generator,
) -> Weights:
    # Padding columns start at zero and get no gradient, so they stay zero.
    width = -(-dimensions // 16) * 16
    sizes = len(vocabulary), len(vocabulary), int(text.documents.max()) + 1, 3 * aspects + 2
    weights = Weights(*(_aligned_zeros(rows, width) for rows in sizes))
    weights.centres[:, :dimensions] = random.uniform(-1, 1, (sizes[0], dimensions)) / dimensions
    if given := [term for term in vocabulary.terms if term in start]:
        vectors = np.stack([start[term] for term in given])
        vectors = vectors - vectors.mean(0)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :dimensions]
        weights.centres[vocabulary.look_up(given), : axes.shape[1]] = 2 * unit(vectors @ axes)
    return weights


def _aligned_zeros(rows: int, width: int) -> Floats:
    """Rows that start on a cache line, so that two threads never write to the same line."""
    raw = np.zeros(rows * width + 16, np.float32)
    skip = -raw.ctypes.data % 64 // 4
    return raw[skip : skip + rows * width].reshape(rows, width)


def _first_topics(seeds: Ints, vectors: Floats) -> Floats:
    aspects, sentiments = (seed_means(seeds, vectors, axis) for axis in (ASPECT, SENTIMENT))
    return Topics(aspects, sentiments, (sentiments[:, None] + aspects) / 2).stack()


def _shuffled(count: int, random: np.random.Generator) -> Ints:
    """Shuffle short runs of sentences: an export sorted by product must not steer the vectors."""
    runs = np.arange(-(-count // 16) * 16).reshape(-1, 16)
    order = random.permutation(runs).ravel()
    return order[order < count]


def _threaded(
    threads: int,
    weights: Weights,
    text: Text,
    goal: Objective,
    order: Ints,
    first_rate: float,
    last_rate: float,
    seed: int,
) -> Floats:
    """Threads update the shared rows without locks, so only one thread is repeatable."""
    sweep = kernel.sweeper(weights.centres.shape[1])
    with ThreadPoolExecutor(threads) as pool:
        parts = [
            pool.submit(sweep, weights, text, goal, part, first_rate, last_rate, seed + number)
            for number, part in enumerate(np.array_split(order, threads))
        ]
    totals: Floats = np.sum([part.result() for part in parts], axis=0)
    return totals
