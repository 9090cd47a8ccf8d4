"""Which groups of complaints may be one reason, and what it is then called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
    commonest,
    fitness_as_name,
)
from absa_core.grouping.space import Space

MIN_WORDING_LIKENESS = 0.4
"""Of two established groups' opinion words: "the soup was cold" is much like "the soup was salty".
A rare wording may be that of any fault."""

MAX_SWAMPING = 2
"""A group with no aspect that is so many times the size of an aspect's is about more than that."""

MIN_SUBJECT_LIKENESS = 0.5
"""Between the mean subjects of two established groups, of which one has no aspect."""

ESTABLISHED_SENTENCES, ESTABLISHED_SHARE = 10, 0.02
"""A group is established by so many different sentences, or by this share of the complaints."""

MIN_OF_ASPECT = 0.25
"""With a smaller share of its complaints in an aspect, a reason has none."""

MIN_CENTRAL = 0.55
"""A twin's name is true of the whole if its clauses are so like those of the rest."""

MIN_POOL = 0.3
"""A twin that is named by its subject names the whole, if it has this share of the complaints."""

SIZE_WEIGHT = 0.2
"""The power of a twin's size in the choice of a name."""


class Pairs(NamedTuple):
    """What stands between each two groups.

    They are `barred` if they are opposites, or established in other aspects or on other things.
    Established ones may also be `differing`, in their words for the fault or in their subjects;
    or one may be `broader`, with no aspect or thing. One or both may be `vague`, or `measured`: it
    says how much, and not of what.
    """

    barred: Flags
    differing: Flags
    broader: Flags
    vague: Flags
    measured: Flags

    @classmethod
    def of(
        cls, rows: pd.DataFrame, groups: Sequence[Group], space: Space, namers: Mapping[str, Namer]
    ) -> "Pairs":
        own, owners = members(rows, groups)
        means, opinions = means_by(owners, count=len(groups)), own["opinion"].to_numpy()
        said = unit(space.vectors.means(means, opinions))
        poles = means @ space.poles[opinions]
        poles = sparse.csr_array(poles * (abs(poles) >= MIN_SIDE))

        aspects = np.array([it.aspect for it in groups])
        targets = np.array([it.target * (it.target != namers[it.aspect].whole) for it in groups])
        things = space.vectors[targets]
        other_thing = _both(targets > 0) & (targets[:, None] != targets)
        other_thing &= things @ things.T < SAME_THING
        elsewhere = _both(aspects != "") & (other_thing | (aspects[:, None] != aspects))
        # "Two hours" and "drains fast" are unlike, and may say the same of a battery.
        distinct, places = np.unique(opinions, return_inverse=True)
        measures = np.array([space.wordings[it].measures for it in distinct], float)[places]
        measured = ~_both(means @ measures < MIN_LEADING)
        differing = (said @ said.T < MIN_WORDING_LIKENESS) & ~measured
        differing |= _on_other_things(own, owners, groups, targets > 0, space)
        broader = np.outer((targets == 0) & (aspects == ""), [it.target > 0 for it in groups])
        both = _both(established(own, owners, len(groups), len(rows)))
        vague = ~_both(np.array([not it.vague for it in groups]))
        barred = opposed(poles, poles) | elsewhere & both
        return cls(barred, differing & both, (broader | broader.T) & both, vague, measured)


def _on_other_things(
    own: pd.DataFrame, owners: Ints, groups: Sequence[Group], particular: Flags, space: Space
) -> Flags:
    """Whether each two groups seem to be. A `particular` one names less than its whole aspect."""
    aspects, names = np.array([it.aspect for it in groups]), np.array([it.opinion for it in groups])
    together = aspects[:, None] == aspects
    # "Cold fries" was set apart from "cold food" on purpose.
    found = (
        together & (aspects != "") & (names[:, None] == names) & (particular[:, None] != particular)
    )
    # A cold room is not cold food, though the model gave the room no aspect.
    means, subjects = means_by(owners, count=len(groups)), own["subject"].to_numpy()
    about, named = unit(space.vectors.means(means, subjects)), means @ (subjects > 0) >= MIN_SIDE
    found |= ~together & _both(named) & (about @ about.T < MIN_SUBJECT_LIKENESS)
    # Nor is all that is overpriced a drink.
    sizes = np.bincount(owners, minlength=len(groups))
    swamping = np.outer(aspects == "", aspects != "") & (sizes[:, None] > MAX_SWAMPING * sizes)
    return np.asarray(found | swamping | swamping.T)


def established(own: pd.DataFrame, owners: Ints, count: int, complaints: int) -> Flags:
    """For each of `count` groups. `own` are their rows, of so many `complaints`."""
    firsts = ~pd.DataFrame({"group": owners, "said": own["sentence"].array}).duplicated()
    sentences, sizes = (np.bincount(it, minlength=count) for it in (owners[firsts], owners))
    return (sentences >= ESTABLISHED_SENTENCES) | (sizes >= ESTABLISHED_SHARE * complaints)


def joined(
    rows: pd.DataFrame,
    twins: Sequence[Group],
    meanings: Floats,
    space: Space,
    namers: Mapping[str, Namer],
) -> Group | None:
    """One group, if there is a name that is true of it. `meanings` are the twins' mean clauses.

    It takes the name of an earlier run, or of the twin that best says it, or else its subject.
    """
    own, owners = members(rows, twins)
    counts = Counter(own["aspect"].tolist()).most_common()
    aspect = next((it for it, count in counts if it and count >= MIN_OF_ASPECT * len(own)), "")
    opinions = own["opinion"].to_numpy()
    phrases = Phrases.of(opinions, own["target"].to_numpy())[0]
    earlier = namers[aspect].earlier if aspect in namers else ()
    kept = [it for it in twins if (it.opinion, it.target) in earlier]

    sizes = np.bincount(owners, minlength=len(twins))
    meaning = sizes @ meanings
    said, things = np.array([(it.opinion, it.target) for it in twins]).T
    names = unit(space.vectors[said] + space.vectors[things])
    flaws = [it.scattered + (it.aspect != aspect) / 2 for it in twins]
    worth = names @ meaning * sizes**SIZE_WEIGHT * 0.5 ** np.array(flaws)
    worth *= [fitness_as_name(space.wordings[it]) for it in said]
    central = (unit(meanings) * unit(meaning - sizes[:, None] * meanings)).sum(1)
    # No one fault's name is true of a pool such as "bill problems".
    pools = [it for it in twins if it.scattered and len(it.places) >= MIN_POOL * len(own)]
    kept += pools
    named = kept[0] if kept else twins[worth.argmax()]
    group = named._replace(aspect=aspect, places=own.index.to_numpy(), phrases=phrases)
    if kept:
        return group
    if central[worth.argmax()] >= MIN_CENTRAL or len(named.places) >= MIN_LEADING * len(own):
        # Few of those who speak of food poisoning name the oysters.
        subjects = own["subject"].to_numpy()
        near = space.vectors[subjects[subjects > 0]] @ space.vectors[np.array([named.target])][0]
        whole = aspect in namers and named.target == namers[aspect].whole
        covers = whole or (near >= SAME_KIND).sum() >= MIN_LEADING * len(near)
        return group if covers else group._replace(target=0)
    subject = _covering(own["subject"].to_numpy(), space, SAME_KIND)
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
    numbers, uses = commonest(wordings[~space.vague[wordings]])
    vectors = space.vectors[numbers]
    if besides is not None:
        vectors = vectors - np.outer(vectors @ besides, besides)
    covered = (vectors[:CANDIDATES] @ vectors.T >= likeness) @ uses
    return int(next(iter(numbers[:CANDIDATES][covered >= MIN_ON_SUBJECT * len(wordings)]), 0))


def _both(flags: Flags) -> Flags:
    return np.outer(flags, flags)
