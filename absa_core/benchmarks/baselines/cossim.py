"""CosSim: the class whose mean seed vector is nearest to the sentence's mean word vector."""

import numpy as np

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.seed_task import Classify, SeedTask
from absa_core.common.arrays import unit

GRID = {"content_words_only": (True, False), "unit_vectors": (True, False)}


def fit(task: SeedTask, choice: Choice) -> Classify:
    vectors = unit(task.embedding.vectors) if choice["unit_vectors"] else task.embedding.vectors
    nearness = vectors @ task.class_vectors(vectors).T

    def classify(texts: list[str]) -> list[str]:
        sentences = task.encode(texts)
        if choice["content_words_only"]:
            sentences = task.content(sentences)
        return task.best_classes(sentences.reduce(np.add, nearness[sentences.values]))

    return classify
