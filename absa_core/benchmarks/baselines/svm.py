"""SVM (after Kiritchenko et al., 2014): a linear model of n-grams and lexicon scores.

Its lexicon is induced from the word vectors, and the words near the target stand in for its
neighbours in a parse tree.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from absa_core.benchmarks.baselines.interface import Choice
from absa_core.benchmarks.baselines.target_task import Parts, Predict, Target, TargetTask, parts_of
from absa_core.common.arrays import standardise, unit
from absa_core.readers.aspects import DEFAULT_SENTIMENTS
from absa_core.records import POLARITIES
from absa_core.text import english

GRID = {"window": (3, 2, 6), "cost": (0.1, 0.01, 0.03, 0.3, 1.0)}


def fit(task: TargetTask, choice: Choice) -> Predict:
    lexicon = _lexicon(task)

    def features(targets: list[Target]) -> list[dict[str, float]]:
        return [_features(parts, choice["window"], lexicon) for parts in parts_of(targets)]

    columns = FeatureHasher()
    model = LinearSVC(C=choice["cost"], random_state=task.seed)
    model.fit(columns.transform(features(task.train.targets)), task.train.sentiments)
    return lambda targets: model.predict(columns.transform(features(targets))).tolist()


def _lexicon(task: TargetTask) -> dict[str, float]:
    """Score each word by how much nearer it is to the positive seeds than to the negative."""
    praise, blame = (
        np.mean(
            [unit(task.vectors[word]) for word in DEFAULT_SENTIMENTS[it] if word in task.vectors], 0
        )
        for it in POLARITIES
    )
    scores = standardise(unit(np.stack(list(task.vectors.values()))) @ (praise - blame))
    pairs = zip(task.vectors, scores.tolist(), strict=True)
    return {word: score for word, score in pairs if english.is_content(word)}


def _features(parts: Parts, window: int, lexicon: Mapping[str, float]) -> dict[str, float]:
    words, scores, negated = [], [], False
    for word in (*parts.left, *parts.target, *parts.right):
        negated &= word[0].isalnum()
        words.append(f"not_{word}" if negated else word)
        scores.append(lexicon.get(word, 0.0) * (-1 if negated else 1))
        negated |= word in english.NEGATORS
    near = slice(max(0, len(parts.left) - window), len(parts.left) + len(parts.target) + window)
    features = {f"target {word}": 1.0 for word in parts.target}
    for scope, places in (("sentence", slice(None)), ("near", near)):
        grams = [*words[places], *map(" ".join, pairwise(words[places]))]
        features |= {f"{scope} {gram}": 1.0 for gram in grams}
        features |= {
            f"{scope}: most praise": max(scores[places], default=0),
            f"{scope}: most blame": min(scores[places], default=0),
            f"{scope}: praises": sum(score > 1.5 for score in scores[places]),
            f"{scope}: blames": sum(score < -1.5 for score in scores[places]),
        }
    return features
