"""Propose aspects from the clusters among the things that a corpus names most."""

import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import cut_tree, linkage

from absa_core.common.arrays import Ints, unit
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.limits import MAX_ASPECTS
from absa_core.readers.aspects import DEFAULT_SENTIMENTS
from absa_core.records import Seeds
from absa_core.seeds.word_space import WordSpace
from absa_core.text.things import singular

SEEDS_EACH = 5
THINGS_EACH = 25


def propose_aspects(reviews: pa.Table, count: int, settings: Settings) -> Seeds:
    """`count` aspects, the clearest first, each named by its most telling word."""
    if not 2 <= count <= MAX_ASPECTS:
        raise InputError(f"Cannot propose {count} aspects. Give --count from 2 to {MAX_ASPECTS}.")
    space = WordSpace.of(reviews, settings)
    opinion_words = {word for words in DEFAULT_SENTIMENTS.values() for word in words}
    by_singular: dict[str, int] = {}
    for number, term in enumerate(space.things):
        if term not in opinion_words:
            by_singular.setdefault(singular(term), number)
    things = np.array(list(by_singular.values())[: THINGS_EACH * count])
    if len(things) < 2 * count:
        raise InputError(
            f"The reviews name only {len(things)} things often enough, too few for {count} "
            "aspects. Ask for fewer with --count, give more reviews, or use --template."
        )
    # Some clusters only collect what is left over, so cut more than are wanted.
    labels = cut_tree(linkage(space.vectors[things], "ward"), count + count // 2)[:, 0]
    clusters = [things[labels == label] for label in np.unique(labels)]
    clusters.sort(key=lambda cluster: -_worth(space, cluster))
    named = (_telling(space, cluster) for cluster in clusters[:count])
    return Seeds({name: tuple(seeds) for name, *seeds in named}, DEFAULT_SENTIMENTS)


def _worth(space: WordSpace, cluster: Ints) -> float:
    """High for a cluster that is much discussed and whose terms are alike."""
    vectors = space.vectors[cluster]
    likeness = ((vectors @ vectors.T).sum() - len(cluster)) / len(cluster) ** 2
    return float(likeness * np.sqrt(space.counts[cluster].sum()))


def _telling(space: WordSpace, cluster: Ints) -> list[str]:
    """The terms that are both frequent and central, the most frequent first."""
    centrality = space.vectors[cluster] @ unit(space.vectors[cluster].mean(axis=0))
    worth = centrality * np.cbrt(space.counts[cluster])
    best = cluster[np.argsort(-worth, kind="stable")[: SEEDS_EACH + 1]]
    return [space.things[number] for number in sorted(best)]
