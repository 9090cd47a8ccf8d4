"""Which groups of complaints may be one reason, and what it is then called."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, unit
from absa_core.grouping.clauses import means_by, members
from absa_core.grouping.clusters import opposed
from absa_core.grouping.gathering import MIN_LEADING, MIN_ON_SUBJECT, MIN_SIDE, NEAR_WORDING, Group
from absa_core.grouping.names import (
    CANDIDATES,
    SAME_KIND,
    SAME_THING,
    Namer,
    Phrases,
    fitness_as_name,
)
from absa_core.grouping.space import Space

MIN_WORDING_LIKENESS = 0.4
"""Of two established groups' opinion words: "the soup was cold" is much like "the soup was salty".
A rare wording may be that of any fault."""

ESTABLISHED_SENTENCES, ESTABLISHED_SHARE = 10, 0.02
"""A group is established by so many different sentences, or by this share of the complaints."""

MIN_OF_ASPECT = 0.25
"""With a smaller share of its complaints in an aspect, a reason has none."""

SIZE_WEIGHT = 0.2
"""The power of a twin's size in the choice of a name."""


def apart(
    rows: pd.DataFrame, groups: Sequence[Group], space: Space, namers: Mapping[str, Namer]
) -> tuple[Flags, Flags]:
    """Which two groups are opposites, and which are established as different reasons."""
    own, owners = members(rows, groups)
    means, opinions = means_by(owners), own["opinion"].to_numpy()
    said = unit(means @ space.vectors[opinions])
    poles = means @ space.poles[opinions]
    poles = sparse.csr_array(poles * (abs(poles) >= MIN_SIDE))

    aspects = np.array([it.aspect for it in groups])
    targets = np.array([it.target * (it.target != namers[it.aspect].whole) for it in groups])
    things = space.vectors[targets]
    # "Cold fries" was set apart from "cold food" on purpose.
    other_thing = _both(targets > 0) & (targets[:, None] != targets)
    other_thing &= things @ things.T < SAME_THING
    different = _both(aspects != "") & (other_thing | (aspects[:, None] != aspects))
    different |= said @ said.T < MIN_WORDING_LIKENESS
    established = own["sentence"].groupby(owners).nunique().to_numpy() >= ESTABLISHED_SENTENCES
    established |= np.bincount(owners) >= ESTABLISHED_SHARE * len(rows)
    return opposed(poles, poles), different & _both(established)


def joined(
    rows: pd.DataFrame,
    twins: Sequence[Group],
    meaning: Floats,
    space: Space,
    namers: Mapping[str, Namer],
) -> Group | None:
    """One group, if there is a name that is true of it. `meaning` is the mean of its clauses.

    It takes the name of an earlier run, or of the twin that best says it, or else its subject.
    """
    own, owners = members(rows, twins)
    shares = own["aspect"].value_counts(normalize=True).drop("", errors="ignore")
    aspect = str(next(iter(shares.index[shares >= MIN_OF_ASPECT]), ""))
    opinions = own["opinion"].to_numpy()
    phrases = Phrases.of(opinions, own["target"].to_numpy())[0]
    earlier = namers[aspect].earlier if aspect in namers else ()
    kept = [it for it in twins if (it.opinion, it.target) in earlier]

    sizes, subject = np.bincount(owners), _covering(own["subject"].to_numpy(), space, SAME_KIND)
    said, things = np.array([(it.opinion, it.target) for it in twins]).T
    names = unit(space.vectors[said] + space.vectors[things])
    flaws = [it.scattered + (it.aspect != aspect) / 4 for it in twins]
    worth = names @ meaning * sizes**SIZE_WEIGHT * 0.5 ** np.array(flaws)
    worth *= np.sqrt([fitness_as_name(space.wordings[it]) for it in said])
    named = kept[0] if kept else twins[worth.argmax()]
    group = named._replace(aspect=aspect, places=own.index.to_numpy(), phrases=phrases)
    if kept or len(named.places) >= MIN_LEADING * len(own):
        return group
    thing, target = space.vectors[np.array([subject, named.target])]
    # "Lost our reservation" and "no reservations taken" have only their subject in common.
    if _covering(opinions, space, NEAR_WORDING, thing):
        return group if target @ thing >= SAME_KIND else group._replace(target=0)
    if subject and not space.praised[subject]:
        return group._replace(opinion=subject, target=0, scattered=True)
    return None


def _covering(wordings: Ints, space: Space, likeness: float, besides: Floats | None = None) -> int:
    """The commonest of the wordings that most of them are like, or 0.

    What they share with the vector `besides` does not count.
    """
    uses = pd.Series(wordings[~space.vague[wordings]]).value_counts()
    vectors = space.vectors[uses.index.to_numpy()]
    if besides is not None:
        vectors = vectors - np.outer(vectors @ besides, besides)
    covered = (vectors[:CANDIDATES] @ vectors.T >= likeness) @ uses.to_numpy()
    return int(next(iter(uses.index[:CANDIDATES][covered >= MIN_ON_SUBJECT * len(wordings)]), 0))


def _both(flags: Flags) -> Flags:
    return np.outer(flags, flags)
