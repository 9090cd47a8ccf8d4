"""Check the groups of complaints against the clauses that they came from.

Opinion words alone mislead both ways. "Hard to find" and "hard to choose" share a word and nothing
else, while "lost our booking" and "reservation not honoured" share none, and say the same.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints, unit
from absa_core.grouping import twins
from absa_core.grouping.clauses import MAX_WITHIN, Clauses, means_by, members
from absa_core.grouping.clusters import led, linked
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.gathering import Group
from absa_core.grouping.names import Namer
from absa_core.grouping.space import ROLES, Space

GROUPS = 500
"""So many of the largest groups are checked."""

MIN_COHERENCE, MIN_BARE_COHERENCE, MIN_READ = 0.15, 0.22, 5
"""The likeness that the clauses of a group with no target must have, if so many were read. A bare
group has no aspect either, and one word for a name."""

MIN_SPECIFIC = 0.22
"""Complaints named by their subject say what is wrong if they are so alike apart from it."""

LIKENESS, EASE = 0.4, 0.25
"""Groups join at this likeness between their clauses, over a power of that within each."""

MUTED = 0.35
"""The part of a clause's subject that is ignored, if that is mostly praised: "stale bread" and "too
much bread" are not one reason, as "lost our booking" and "booking not honoured" are."""

SAMENESS, DOUBTED_SAMENESS = 0.6, 0.8
"""Groups then join at this `sameness`, or at the second if there is a sign that they differ."""

MIN_CLOSE = 0.45
"""Of twins that no name is true of, those this like the most central one try again."""

MIN_MOVING, MIN_HOME = 0.55, 10
"""A clause moves only to a group that it is so like, and that has so many complaints."""


def checked(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    space: Space,
    namers: Mapping[str, Namer],
    encoder: SentenceEncoder,
) -> tuple[list[Group], Clauses | None]:
    """`groups` with twins joined, and those whose clauses have nothing in common marked `vague`.

    With them come the clauses that were read, of the first groups.
    """
    ranked = sorted(groups, key=lambda it: (not it.opinion, -len(it.places)))
    count = min(GROUPS, sum(bool(it.opinion) for it in ranked))
    if count < 2:
        return list(groups), None
    rows = rows.set_index("place")
    clauses = Clauses.of(rows, ranked[:count], encoder)
    found = _judged(ranked[:count], clauses, space)
    for step in (_alike, _same):
        found, homes = step(rows, found, clauses, space, namers)
        clauses = clauses.joined(homes)
    return [*found, *ranked[count:]], clauses


def _judged(groups: Sequence[Group], clauses: Clauses, space: Space) -> list[Group]:
    """Each with whether it is `vague`."""
    means = clauses.means(np.arange(len(groups)))
    usual = (means @ means.T)[np.triu_indices(len(groups), 1)].mean().clip(max=MAX_WITHIN / 2)
    read = np.bincount(clauses.owners) >= MIN_READ
    vague = read & (clauses.coherence() - usual < [_needed(it, space) for it in groups])
    subjects = space.vectors[np.array([it.opinion * it.scattered for it in groups])]
    besides = clauses.without(subjects[clauses.owners]).coherence()
    vague |= [it.vague for it in groups] & ~(read & subjects.any(1) & (besides >= MIN_SPECIFIC))
    return [it._replace(vague=bool(flag)) for it, flag in zip(groups, vague, strict=True)]


def _alike(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    clauses: Clauses,
    space: Space,
    namers: Mapping[str, Namer],
) -> tuple[list[Group], Ints]:
    """Join the groups with like clauses. A single clause is enough to place a rare wording."""
    subjects = rows["subject"][clauses.places].to_numpy()
    muted = clauses.without(space.vectors[subjects * space.praised[subjects]], MUTED)
    between = np.minimum(_between(clauses), _between(muted))
    pairs = twins.Pairs.of(rows, groups, space, namers)
    barred = pairs.barred | pairs.differing
    labels = linked(between, barred | pairs.vague, LIKENESS)
    found, homes = _merged(rows, groups, labels, clauses, space, namers)
    return _resettled(rows, found, homes, clauses, barred), homes


def _between(clauses: Clauses) -> Floats:
    coherence = clauses.coherence()
    means = clauses.means(np.arange(len(coherence)))
    return np.asarray(means @ means.T / np.outer(coherence, coherence) ** EASE)


def _same(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    clauses: Clauses,
    space: Space,
    namers: Mapping[str, Namer],
) -> tuple[list[Group], Ints]:
    """Join the larger groups whose clauses cannot be told apart, however varied those are."""
    targets = space.vectors[np.array([it.target for it in groups])]
    whole, besides = clauses.sameness(), clauses.without(targets[clauses.owners]).sameness()
    pairs = twins.Pairs.of(rows, groups, space, namers)
    # "Low" means nothing without its subject.
    sameness = np.where(pairs.measured, whole, np.minimum(whole, besides))
    doubted = (pairs.differing | pairs.broader) & (sameness < DOUBTED_SAMENESS)
    sizes = np.array([len(it.places) for it in groups])
    labels = led(sameness, pairs.barred | pairs.vague, doubted, sizes, SAMENESS)
    return _merged(rows, groups, labels, clauses, space, namers)


def _merged(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    labels: Ints,
    clauses: Clauses,
    space: Space,
    namers: Mapping[str, Namer],
) -> tuple[list[Group], Ints]:
    """One group for each label that has a name, and the number among them of each of `groups`."""
    meanings, rows = clauses.means(np.arange(len(groups))), rows[["aspect", *ROLES]]
    sizes = np.bincount(clauses.owners, clauses.weights)
    found, homes = list[Group](), np.zeros(len(groups), int)
    waiting = list(pd.Series(labels).groupby(labels).indices.values())
    for numbers in waiting:
        alike, own = [groups[it] for it in numbers], meanings[numbers]
        if one := twins.joined(rows, alike, own, space, namers) if len(alike) > 1 else alike[0]:
            homes[numbers] = len(found)
            found.append(one)
            continue
        likenesses = unit(own) @ unit(own).T
        near = likenesses[(likenesses @ sizes[numbers]).argmax()]
        close = (near >= MIN_CLOSE) & (near > near.min())
        waiting += [numbers[close], numbers[~close]] if close.any() else list(numbers[:, None])
    return found, homes


def _needed(group: Group, space: Space) -> float:
    if group.target or group.gathered:
        return -1
    bare = not group.aspect and " " not in space.wordings[group.opinion].key
    return MIN_BARE_COHERENCE if bare else MIN_COHERENCE


def _resettled(
    rows: pd.DataFrame, groups: Sequence[Group], homes: Ints, clauses: Clauses, apart: Flags
) -> list[Group]:
    """Move each clause that was read to the group that it is most like.

    "Disgusting bathroom" belongs with the dirty restrooms more than with all that is disgusting.
    `homes` and `apart` are of the groups that the clauses were read for: the number among `groups`
    of each, and which two must not mix.
    """
    near, own = clauses.vectors @ unit(clauses.means(homes)).T, homes[clauses.owners]
    least = np.maximum(near[np.arange(len(own)), own], MIN_MOVING)
    near[(means_by(homes) @ apart).T[clauses.owners] > 0] = 0
    near[:, [it.vague or len(it.places) < MIN_HOME for it in groups]] = 0
    best = np.where(near.max(1) > least, near.argmax(1), own)
    held, labels = members(rows, groups)
    of_place = pd.Series(labels, held.index)
    of_place[clauses.of_place.index] = best[clauses.of_place]
    places, labels = of_place.index.to_numpy(), of_place.to_numpy()
    return [it._replace(places=places[labels == label]) for label, it in enumerate(groups)]
