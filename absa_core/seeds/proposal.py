"""Propose aspects from the clusters among the words of the reviews' opinions."""

import warnings
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import cut_tree, fcluster, linkage

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.common.progress import Progress, no_progress
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.grouping.languages import language
from absa_core.limits import MAX_ASPECTS
from absa_core.readers.aspects import DEFAULT_SENTIMENTS, read_seeds
from absa_core.records import Seeds
from absa_core.seeds.word_space import WordSpace
from absa_core.text.rules import ENGLISH
from absa_core.text.things import singular

USUAL = Path(__file__).with_name("usual.yaml")
SEEDS_EACH = 5
TERMS_EACH = 25
SAME_ASPECT = 0.65
"""The cosine between the centres of two clusters at which they merge."""

MIN_CENTRALITY = 0.7
"""A seed's cosine to its cluster's centre, as a share of the highest."""

MIN_NAME_FIT = 0.55
"""The cosine at which a usual name is taken: "speed", for "slow", "quick" and "fast"."""


@dataclass(frozen=True, slots=True)
class Proposal:
    seeds: Seeds
    space: WordSpace


def propose_aspects(
    reviews: pa.Table, count: int, settings: Settings, progress: Progress = no_progress
) -> Proposal:
    """Up to `count` aspects, the clearest first."""
    if not 2 <= count <= MAX_ASPECTS:
        raise InputError(f"Cannot propose {count} aspects. Give --count from 2 to {MAX_ASPECTS}.")
    space = WordSpace.of(reviews, settings, progress=progress)
    clusters = _clusters(space, count)
    terms: dict[str, list[str]] = {}
    about: dict[str, str] = {}
    for name, text, cluster in _headed(space, clusters):
        if name in terms or len(terms) < count:
            terms.setdefault(name, []).extend(space.terms[it] for it in cluster)
            about |= {name: text} if text else {}
    if len(terms) < 2:
        raise InputError(
            f"Only {len(space.terms)} words recur in what the reviews judge, too few to propose "
            "aspects. Give more reviews, or use --template."
        )
    if len(terms) < count:
        warnings.warn(f"The reviews bear out {len(terms)} aspects, not {count}.", stacklevel=2)
    aspects = {name: _fresh(own, terms) for name, own in terms.items()}
    return Proposal(Seeds(aspects, DEFAULT_SENTIMENTS, about), space)


def _clusters(space: WordSpace, count: int) -> list[Ints]:
    """The clearest first, and in each the most telling terms first."""
    opinion_words = {word for words in DEFAULT_SENTIMENTS.values() for word in words}
    by_singular: dict[str, int] = {}
    for number, term in enumerate(space.terms):
        if term not in opinion_words:
            by_singular.setdefault(singular(term), number)
    terms = np.array(list(by_singular.values())[: TERMS_EACH * count])
    if len(terms) < 6:
        return []
    # Some clusters only collect what is left over, so cut more than are wanted.
    cuts = min(2 * count + count // 2, len(terms) // 3)
    labels = cut_tree(linkage(space.vectors[terms], "ward"), cuts)[:, 0]
    centres = np.stack([_centre(space, terms[labels == it]) for it in range(cuts)])
    labels = fcluster(linkage(centres, "average", "cosine"), 1 - SAME_ASPECT, "distance")[labels]
    clusters = [terms[labels == it] for it in np.unique(labels)]
    clusters.sort(key=lambda cluster: -_worth(space, cluster))
    told = (_by_telling(space, it) for it in clusters)
    # The forms of one word are no cluster.
    return [it for it in told if len(_fresh([space.terms[n] for n in it], ())) > 1]


def _centre(space: WordSpace, cluster: Ints) -> Floats:
    return unit(np.sqrt(space.counts[cluster]) @ space.vectors[cluster])


def _worth(space: WordSpace, cluster: Ints) -> float:
    """High for a cluster that is much discussed and whose terms are alike."""
    counts = space.counts[cluster]
    total = np.sqrt(counts) @ space.vectors[cluster]
    likeness = (total @ total - counts.sum()) / np.sqrt(counts).sum() ** 2
    return float(likeness * np.sqrt(counts.sum()))


def _by_telling(space: WordSpace, cluster: Ints) -> Ints:
    """A telling term is both frequent and central. One that lies far out is dropped."""
    centrality = space.vectors[cluster] @ _centre(space, cluster)
    order = np.argsort(-centrality * np.cbrt(space.counts[cluster]), kind="stable")
    return np.asarray(cluster[order[centrality[order] >= MIN_CENTRALITY * centrality.max()]])


def _headed(space: WordSpace, clusters: list[Ints]) -> list[tuple[str, str, Ints]]:
    """Each with a name and a description. A thing names itself; a quality takes a usual name.

    A quality that has none comes last, since it is often no aspect: "glad", "thank", "bought".
    """
    if not (space.preview and clusters):
        return [(space.terms[cluster[0]], "", cluster) for cluster in clusters]
    usual = read_seeds(USUAL).described()
    fits = np.stack([_centre(space, it) for it in clusters]) @ space.preview.of_aspects(usual).T
    targets = space.preview.opinions()[0]["target"].dropna().astype(str).str.lower()
    as_target = Counter(map(singular, targets))
    clear, doubtful = [], []
    for row, cluster in enumerate(clusters):
        said = [singular(space.terms[it]) for it in cluster[:2]]
        named = np.array([singular(it.name) in said for it in usual]) & (fits[row] >= MIN_NAME_FIT)
        best = np.lexsort((fits[row], named))[-1]
        is_thing = 2 * as_target[said[0]] >= space.counts[cluster[0]]
        if named[best] or (fits[row, best] >= MIN_NAME_FIT and not is_thing):
            clear.append((usual[best].name, usual[best].about, cluster))
        elif is_thing:
            clear.append((space.terms[cluster[0]], "", cluster))
        else:
            doubtful.append((space.terms[cluster[0]], "", cluster))
    return clear + doubtful


def _fresh(terms: list[str], names: Collection[str]) -> tuple[str, ...]:
    """The first few that are neither an aspect's name nor another form of an earlier one."""
    stem = language(ENGLISH).stem
    by_stem: dict[str, str] = dict.fromkeys(map(stem, names), "")
    for term in terms:
        by_stem.setdefault(stem(term), term)
    return tuple(filter(None, by_stem.values()))[:SEEDS_EACH]
