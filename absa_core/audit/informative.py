"""Choose the sentences whose labels teach most: uncertain, unlike one another, and typical.

The least sure sentences alone are mostly alike, or freaks. So the doubtful ones are clustered, and
the largest clusters each give the sentence nearest to their centre.
"""

import math
import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.readers.labels.audit_sheet import NO_ASPECT

WORDS = (3, 60)
"""A shorter sentence teaches little, and a longer one is slow to check."""
CANDIDATES = 8_000
DIMENSIONS = 96
NEIGHBOURS = 10
DOUBTFUL_SHARE = 1 / 3
CLUSTERS_PER_SENTENCE = 1.5
"""More than one, so that the smallest clusters, which are the freaks, can be left out."""


def most_informative(shuffled: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Up to `count` rows, the best first. Each has a `key`, an `aspect` and its `sureness`."""
    usable = shuffled[(shuffled["key"].str.count(" ") + 1).between(*WORDS)]
    usable = usable.head(max(CANDIDATES, count))
    if len(usable) <= count or not count:
        return usable.head(count)
    rng = np.random.RandomState(np.random.PCG64(seed))
    vectors = _vectors(usable["key"].tolist(), rng)
    answers = usable["aspect"].to_numpy(object)
    sureness = usable["sureness"].to_numpy(float, na_value=0, copy=True)
    if len(silent := np.flatnonzero(answers == NO_ASPECT)):
        # "No aspect" has no score. It is doubtful where like sentences were given an aspect.
        index = NearestNeighbors(n_neighbors=min(NEIGHBOURS + 1, len(vectors))).fit(vectors)
        near = index.kneighbors(vectors[silent], return_distance=False)
        sureness[silent] = (answers[near] == NO_ASPECT).mean(axis=1)

    chosen, turns = [], []
    for answer, quota in _quotas(answers, count).items():
        rows = np.flatnonzero(answers == answer)
        pool = max(quota, int(DOUBTFUL_SHARE * len(rows)))
        doubtful = rows[np.argsort(sureness[rows], kind="stable")[:pool]]
        chosen.append(doubtful[_typical(vectors[doubtful], quota, rng)])
        turns.append(np.arange(quota) / quota)
    return usable.iloc[np.concatenate(chosen)[np.argsort(np.concatenate(turns), kind="stable")]]


def _vectors(texts: list[str], rng: np.random.RandomState) -> Floats:
    """Latent semantic analysis of letter groups, which needs no download and suits any language."""
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), dtype=np.float32)
    counts = letters.fit_transform(texts)
    *_, axes = randomized_svd(counts, min(DIMENSIONS, *counts.shape), n_iter=3, random_state=rng)
    return unit(counts @ axes.T)


def _quotas(answers: np.ndarray, count: int) -> pd.Series:
    """Sentences for each answer, by the square root of its frequency: rare aspects get some too."""
    turns = pd.DataFrame({"answer": answers})
    groups = turns.groupby("answer")["answer"]
    turns["turn"] = groups.cumcount() / np.sqrt(groups.transform("size"))
    return turns.nsmallest(count, "turn")["answer"].value_counts()


def _typical(vectors: Floats, count: int, rng: np.random.RandomState) -> Ints:
    """The rows at the centres of the largest clusters; then, if there are too few, the others."""
    clusters = min(math.ceil(CLUSTERS_PER_SENTENCE * count), len(vectors))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Equal vectors
        means = KMeans(clusters, n_init=1, random_state=rng).fit(vectors)
    rows = pd.DataFrame({"cluster": means.labels_})
    rows["distance"] = np.linalg.norm(vectors - means.cluster_centers_[means.labels_], axis=1)
    groups = rows.groupby("cluster")["distance"]
    order = np.lexsort((-groups.transform("size"), groups.rank(method="first")))
    return np.asarray(order[:count])
