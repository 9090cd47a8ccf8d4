"""CAt (Tulkens and van Cranenburgh, 2020): attend to the words near the corpus's frequent nouns."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import Ints
from absa_core.text import english

GRID = {"nouns": (200, 50, 1000), "gamma": (0.03, 0.1, 0.3, 1.0)}


def fit(task: SeedTask, choice: Choice) -> Classify:
    vectors = task.embedding.vectors
    nouns = vectors[_frequent_nouns(task)[: choice["nouns"]]]
    # Attention's normaliser scales all of a sentence's scores alike, so it is left out.
    attention = rbf_kernel(vectors, nouns, gamma=choice["gamma"]).sum(axis=1, keepdims=True)
    nearness = attention * vectors @ task.class_vectors(vectors).T

    def classify(texts: list[str]) -> list[str]:
        sentences = task.content(task.encode(texts))
        return task.best_classes(sentences.reduce(np.add, nearness[sentences.values]))

    return classify


def _frequent_nouns(task: SeedTask) -> Ints:
    """With no tagger at hand, a noun is a content word between a determiner and no content word."""
    vocabulary, sentences = task.embedding.vocabulary, task.sentences
    fill_templates = (
        vocabulary.among(english.DETERMINERS)[sentences.shifted(-1, 0)]
        & vocabulary.content[sentences.values]
        & ~vocabulary.content[sentences.shifted(1, 0)]
    )
    nouns, counts = np.unique(sentences.values[fill_templates], return_counts=True)
    return nouns[np.argsort(-counts, kind="stable")]
