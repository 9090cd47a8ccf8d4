"""W2VLDA (García-Pablos et al., 2018): LDA whose priors lean toward the seeds' word vectors.

A sentence is a document. Each word has a topic (an aspect) and a role: it names a thing, praises
or blames. A maximum-entropy model, fitted to the seeds' contexts, says which words are opinions.
"""

from collections.abc import Callable

import numba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import Floats, Ints, Ragged, unit

GRID = {"alpha": (50.0, 5.0), "beta": (0.01, 1.0), "sweeps": (100,), "clusters": (200,)}


def fit(task: SeedTask, choice: Choice) -> Classify:
    vectors = unit(task.embedding.vectors)
    topical, polar = (
        np.stack([(vectors @ vectors[terms].T).max(1) for terms in task.seed_terms(name)], 1).clip(
            1e-3
        )
        for name in ("aspect", "sentiment")
    )
    topics = topical.shape[1]
    # Counts of each word by topic and role, which start at their priors.
    roles = [topical, *(np.repeat(polar[:, [q]], topics, 1) for q in range(2))]
    counts = choice["beta"] * np.stack(roles, 2).astype(np.float64)
    is_opinion = _opinion_model(task, vectors, choice["clusters"])

    def infer(sentences: Ragged, learn: bool) -> Floats:
        opinion = is_opinion(sentences)[task.embedding.vocabulary.content[sentences.values]]
        words = task.content(sentences)
        sums = (words.reduce(np.add, it[words.values]) + 1e-9 for it in (topical, polar))
        priors = np.hstack([it / it.sum(1, keepdims=True) for it in sums], dtype=np.float64)
        priors *= choice["alpha"] / topics
        random = np.random.default_rng(task.seed)
        mixes: Floats = _gibbs(
            words.values, words.owners, opinion, priors, counts, choice["sweeps"], learn, random
        )
        return mixes[:, :topics] if task.name == "aspect" else mixes[:, topics:]

    infer(task.sentences, learn=True)
    return lambda texts: task.best_classes(infer(task.encode(texts), learn=False))


def _opinion_model(task: SeedTask, vectors: Floats, count: int) -> Callable[[Ragged], Floats]:
    """Features are the clusters of the two words on either side; k-means stands in for Brown's."""
    clusters = KMeans(count, random_state=task.seed).fit_predict(vectors)

    def contexts(sentences: Ragged) -> Ints:
        around = sentences.through(clusters)
        return np.stack([around.shifted(step, count) for step in (-2, -1, 1, 2)], 1)

    thing, opinion = (
        np.isin(task.sentences.values, np.concatenate(task.seed_terms(name)))
        for name in ("aspect", "sentiment")
    )
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression(max_iter=500))
    model.fit(contexts(task.sentences)[thing | opinion], opinion[thing | opinion])
    return lambda sentences: model.predict_proba(contexts(sentences))[:, 1]


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _gibbs(
    words: Ints,
    documents: Ints,
    opinion: Floats,
    mixes: Floats,
    counts: Floats,
    sweeps: int,
    learn: bool,
    random: np.random.Generator,
) -> Floats:
    """Return each document's counts of topics, then of the two polarities, summed after burn-in.

    `mixes` holds their priors. `counts` changes only with `learn`.
    """
    topics = counts.shape[1]
    totals = counts.sum(0)
    states = np.zeros(len(words), np.int64)
    odds = np.zeros(topics * 3)
    summed = np.zeros_like(mixes)

    def count(at: int, change: int) -> None:
        topic, role = divmod(states[at], 3)
        mixes[documents[at], topic] += change
        if role:
            mixes[documents[at], topics + role - 1] += change
        if learn:
            counts[words[at], topic, role] += change
            totals[topic, role] += change

    for sweep in range(sweeps):
        for at in range(len(words)):
            if sweep:
                count(at, -1)
            mix, total = mixes[documents[at]], 0.0
            praise = opinion[at] * mix[topics] / (mix[topics] + mix[topics + 1])
            shares = (1 - opinion[at], praise, opinion[at] - praise)
            for state in range(topics * 3):
                topic, role = divmod(state, 3)
                likelihood = counts[words[at], topic, role] / totals[topic, role]
                total += mix[topic] * shares[role] * likelihood
                odds[state] = total
            states[at] = np.searchsorted(odds[:-1], random.random() * total)
            count(at, 1)
        if sweep >= sweeps // 5:
            summed += mixes
    return summed
