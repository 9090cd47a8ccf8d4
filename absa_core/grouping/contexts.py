"""Check the groups of complaints against the clauses that they came from.

Opinion words alone mislead both ways. "Hard to find" and "hard to choose" share a word and nothing
else, while "no taste" and "flavourless" share none, and stand in the same clauses.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, unit
from absa_core.grouping.clusters import opposed
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.gathering import MIN_SIDE, Group
from absa_core.grouping.names import SAME_THING, Namer, Phrases
from absa_core.grouping.sentences import Sentences
from absa_core.grouping.space import Space

GROUPS, CLAUSES, MIN_USES = 160, 12, 5
"""The encoder reads so many clauses of each of the largest groups."""

MIN_COHERENCE = 0.15
"""How far a group's clauses must be more alike than those of any two groups, on the way to 1."""

TWINS, TWINS_ACROSS = 0.83, 0.9
"""The likeness between two groups' clauses, over that within each, at which they are one reason:
in one aspect, and where one has no aspect."""

MAX_WITHIN = 0.6
"""Clauses that are more alike than this are one sentence repeated."""

MIN_WORDING_LIKENESS = 0.4
"""Of twins' opinion words: "the soup was cold" is much like "the soup was salty"."""

MAX_ADOPTED = 3
"""An aspect's group takes in at most so many times its size of complaints with no aspect. If its
name holds a target, that would be false of many, so it must be so many times their size."""


@dataclass(frozen=True, slots=True)
class _Likeness:
    """Of each two groups. `between` has the likeness within a group on its diagonal."""

    between: Floats
    wordings: Floats
    opposite: Flags

    @classmethod
    def of(
        cls, rows: pd.DataFrame, groups: Sequence[Group], space: Space, encoder: SentenceEncoder
    ) -> Self:
        sizes = np.array([len(it.places) for it in groups])
        owners = np.repeat(np.arange(len(groups)), sizes)
        rows = rows.set_index("place").loc[np.concatenate([it.places for it in groups])]
        means = sparse.csr_array((1 / sizes[owners], (owners, np.arange(len(rows)))))
        opinions = rows["opinion"].to_numpy()
        said = unit(means @ space.vectors[opinions])
        poles = means @ space.poles[opinions]
        poles = sparse.csr_array(poles * (abs(poles) >= MIN_SIDE))

        # By a hash, so that a further review seldom changes which are read.
        order = np.argsort(pd.util.hash_array(rows["sentence"].to_numpy(object)), kind="stable")
        read = rows.assign(group=owners).iloc[order].drop_duplicates(["group", "sentence"])
        read = read.groupby("group").head(CLAUSES).sort_values("group", kind="stable")
        counts = np.bincount(read["group"])
        sums = np.add.reduceat(encoder.encode(_clauses(read)), np.cumsum(counts) - counts)
        between = sums @ sums.T / np.outer(counts, counts)
        within = (counts * between.diagonal() - 1) / (counts - 1).clip(min=1)
        np.fill_diagonal(between, np.where(counts > 1, within, 1).clip(1e-3, MAX_WITHIN))
        return cls(between, said @ said.T, opposed(poles, poles))

    @property
    def scattered(self) -> Flags:
        usual = self.between[np.triu_indices_from(self.between, 1)].mean()
        usual = min(usual, MAX_WITHIN / 2)
        return np.asarray(self.between.diagonal() - usual < MIN_COHERENCE * (1 - usual))


def checked(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    space: Space,
    namers: Mapping[str, Namer],
    encoder: SentenceEncoder,
) -> list[Group]:
    """`groups` with twins joined, and those whose clauses have nothing in common marked `vague`."""
    ranked = sorted(groups, key=lambda it: (not it.opinion, -len(it.places)))
    count = min(GROUPS, sum(bool(it.opinion) and len(it.places) >= MIN_USES for it in ranked))
    if count < 2:
        return list(groups)
    largest = ranked[:count]
    likeness = _Likeness.of(rows, largest, space, encoder)
    vague = likeness.scattered & np.array([not it.target and not it.gathered for it in largest])
    sets = _twins(largest, likeness, np.flatnonzero(~vague), space, namers)
    return [
        *(_joined([largest[it] for it in twins], namers) for twins in sets),
        *(largest[it]._replace(vague=True) for it in np.flatnonzero(vague)),
        *ranked[count:],
    ]


def _clauses(rows: pd.DataFrame) -> list[str]:
    text = Sentences(rows)
    row, place, _ = text.around(rows["opinion_start"], rows["opinion_end"])
    ends = pd.Series(place).groupby(row).agg(["min", "max"])
    clauses: list[str] = rows["sentence"].tolist()
    for at, first, last in ends.itertuples():
        clauses[at] = clauses[at][text.corpus.starts[first] : text.corpus.ends[last]]
    return clauses


def _twins(
    groups: Sequence[Group],
    likeness: _Likeness,
    usable: Ints,
    space: Space,
    namers: Mapping[str, Namer],
) -> Iterator[list[int]]:
    """Each set's numbers. The groups come largest first, and join the set that they best fit."""
    within = np.sqrt(likeness.between.diagonal())
    ratios = likeness.between / np.outer(within, within)
    ratios[likeness.wordings < MIN_WORDING_LIKENESS] = 0
    sizes = np.array([len(it.places) for it in groups])
    targets = np.array([it.target * (it.target != namers[it.aspect].whole) for it in groups])
    # "Cold fries" was set apart from "cold food" on purpose.
    things = space.vectors[targets]
    apart = (targets > 0) & (targets[:, None] != targets) & (things @ things.T < SAME_THING)

    def margin(members: list[int], new: int) -> float:
        aspects = np.array([groups[it].aspect for it in (*members, new)])
        each = sizes[[*members, new]]
        own, adopted = each[aspects != ""].sum(), each[aspects == ""].sum()
        named = any(groups[it].aspect and groups[it].target for it in (*members, new))
        most = own / MAX_ADOPTED if named else own * MAX_ADOPTED
        if len(set(aspects) - {""}) > 1 or (own and adopted > most):
            return -1
        if likeness.opposite[members, new].any() or apart[members[0], new]:
            return -1
        needed = np.where(aspects[:-1] == aspects[-1], TWINS, TWINS_ACROSS)
        return float(np.average(ratios[members, new] - needed, weights=each[:-1]))

    sets: list[list[int]] = []
    for new in usable.tolist():
        margins = [margin(it, new) if ratios[it, new].max() >= TWINS else -1 for it in sets]
        if max(margins, default=-1) >= 0:
            sets[int(np.argmax(margins))].append(new)
        else:
            sets.append([new])
    yield from sets


def _joined(twins: Sequence[Group], namers: Mapping[str, Namer]) -> Group:
    """Under the name of an earlier run if one has it, or else that of the largest."""
    aspect = max(it.aspect for it in twins)
    kept = (it for it in twins if (it.opinion, it.target) in namers[aspect].earlier)
    said = (
        np.concatenate([np.repeat(getattr(it.phrases, role), it.phrases.uses) for it in twins])
        for role in ("opinions", "targets")
    )
    places = np.concatenate([it.places for it in twins])
    return next(kept, twins[0])._replace(aspect=aspect, places=places, phrases=Phrases.of(*said)[0])
