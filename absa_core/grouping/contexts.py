"""Check the groups of complaints against the clauses that they came from.

Opinion words alone mislead both ways. "Hard to find" and "hard to choose" share a word and nothing
else, while "lost our booking" and "reservation not honoured" share none, and say the same.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Ints, unit
from absa_core.grouping import twins
from absa_core.grouping.clauses import MAX_WITHIN, Clauses, means_by, members
from absa_core.grouping.clusters import linked
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.gathering import Group
from absa_core.grouping.names import Namer
from absa_core.grouping.space import Space

GROUPS = 700
"""So many of the largest groups are checked."""

MIN_COHERENCE, MIN_BARE_COHERENCE, MIN_READ = 0.15, 0.22, 5
"""The likeness that the clauses of a group with no target must have, if so many were read. A bare
group has no aspect either, and one word for a name."""

LIKENESS, EASE = 0.4, 0.25
"""Groups join at this likeness between their clauses, over a power of that within each."""

MIN_MOVING, MIN_HOME = 0.55, 10
"""A clause moves only to a group that it is so like, and that has so many complaints."""


def checked(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    space: Space,
    namers: Mapping[str, Namer],
    encoder: SentenceEncoder,
) -> list[Group]:
    """`groups` with twins joined, and those whose clauses have nothing in common marked `vague`."""
    ranked = sorted(groups, key=lambda it: (not it.opinion, -len(it.places)))
    count = min(GROUPS, sum(bool(it.opinion) for it in ranked))
    if count < 2:
        return list(groups)
    rows, largest = rows.set_index("place"), ranked[:count]
    clauses = Clauses.of(rows, largest, encoder)
    coherence, means = clauses.coherence(), clauses.means(np.arange(count))
    between = means @ means.T
    usual = between[np.triu_indices(count, 1)].mean().clip(max=MAX_WITHIN / 2)
    vague = coherence - usual < [_needed(it, space) for it in largest]
    vague &= np.bincount(clauses.owners) >= MIN_READ
    vague |= [it.vague for it in largest]
    opposite, different = twins.apart(rows, largest, space, namers)
    between /= np.outer(coherence, coherence) ** EASE
    labels = linked(between, opposite | different | vague | vague[:, None], LIKENESS)

    meanings, found, homes = clauses.means(labels), list[Group](), np.zeros(count, int)
    for label in np.unique(labels):
        numbers = np.flatnonzero(labels == label)
        alike = [largest[it]._replace(vague=bool(vague[it])) for it in numbers]
        one = twins.joined(rows, alike, meanings[label], space, namers) if len(alike) > 1 else None
        homes[numbers] = len(found) + (0 if one else np.arange(len(alike)))
        found += [one] if one else alike
    return [*_resettled(rows, found, homes, clauses, opposite | different), *ranked[count:]]


def _needed(group: Group, space: Space) -> float:
    if group.target or group.gathered:
        return -1
    bare = not group.aspect and " " not in space.wordings[group.opinion].key
    return MIN_BARE_COHERENCE if bare else MIN_COHERENCE


def _resettled(
    rows: pd.DataFrame, groups: Sequence[Group], homes: Ints, clauses: Clauses, apart: Flags
) -> Iterator[Group]:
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
    for label, places in of_place.groupby(of_place):
        yield groups[int(label)]._replace(places=places.index.to_numpy())
