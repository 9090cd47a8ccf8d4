"""Let each large reason take in the stray complaints that say what it says, and shed the others.

The model often marks the wrong words, or none: "Flies all over the counter, yuck". Gists propose
where such a sentence belongs, and the encoder reads the likeliest and decides.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, unit
from absa_core.grouping.clauses import means_by, members
from absa_core.grouping.clusters import NONE, opposed
from absa_core.grouping.gathering import MIN_SIDE, Group
from absa_core.grouping.gists import Gists
from absa_core.grouping.space import Space
from absa_core.grouping.twins import established

HOMES, MIN_HOME = 60, 10
"""So many of the largest reasons take in strays, if they have so many complaints."""

READ = 1_300
"""The strays that the encoder has time for."""

MIN_GIST, MARGIN = 0.3, 0.1
"""A stray's gist is so like the reason's. One that has a reason is this much less like that."""

MIN_FAULT = 0.3
"""It is so like the reason's opinion words too, unless the subject is sore: "awful fries" does not
say "soggy fries"."""

MIN_HELD = 0.5
"""A reason looks only as far from its centre as it holds this share of the complaints. Around
"battery drains" lie hundreds that say no more than "bad battery"."""

GIST_SHARE, MIN_FIT, MIN_LOOSE_FIT = 0.35, 0.56, 0.58
"""A stray's fit is the likeness of its gist and of its clause. A loose row must fit better."""

MIN_SORE = 0.5
"""Only a reason with this share of its complaints on a sore subject takes a sentence in which the
model saw no opinion. Any mention of mice is a complaint, and most of "twenty minutes" are not."""

MIN_STAYING = 0.5
"""A member leaves if its likeness is under this share of the median."""


def adopted(
    rows: pd.DataFrame,
    groups: Sequence[Group],
    meanings: Floats,
    gists: Gists,
    space: Space,
    read: Callable[[pd.DataFrame], Floats],
) -> list[Group]:
    """`rows` go by their places, and are those of `gists`: complaints, and some that are `loose`.

    `meanings` has the mean clause of each of the first groups, and `read` gives that of each row.
    """
    held, owners = members(rows[["sentence"]], groups)
    labels = np.full(len(rows), NONE)
    labels[rows.index.get_indexer(held.index)] = owners
    telling = np.array([bool(it.opinion) and not it.vague for it in groups])
    sizes = np.bincount(owners, minlength=len(groups)) * telling
    homes = np.argsort(-sizes[: len(meanings)], kind="stable")[:HOMES]
    if not len(homes := homes[sizes[homes] >= MIN_HOME]):
        return list(groups)
    means = means_by(labels + 1, count=len(groups) + 1)[homes + 1]
    near = gists.likeness(means @ gists.parts @ gists.basis)
    inside, sides = labels[:, None] == homes, means @ gists.poles
    against = opposed(gists.poles, sparse.csr_array(sides * (abs(sides) >= MIN_SIDE)))

    loose = rows["loose"].to_numpy(bool)
    settled = telling & established(held, owners, len(groups), int((~loose).sum()))
    # A row in no group has the last entry.
    free = np.append(np.where(settled, len(rows), sizes), 0)[labels, None] < sizes[homes]
    free |= near > (near * inside).sum(1, keepdims=True) + MARGIN
    sore = means @ (rows["is_sore"] | rows["is_fault"]).to_numpy(float) >= MIN_SORE
    free &= ~against & ((rows["sentiment"] == "negative").to_numpy(bool)[:, None] | sore)
    free &= sore | _saying(rows, means, gists, space)
    said = pd.factorize(rows["sentence"])[0]
    offers = pd.concat(
        _offers(near[:, at], inside[:, at], free[:, at], loose, said).assign(home=home)
        for at, home in enumerate(homes)
    )
    taken = _taken(offers, sizes, meanings, lambda it: read(rows.iloc[it]))
    taken = taken[taken["fit"] >= np.where(loose[taken["row"]], MIN_LOOSE_FIT, MIN_FIT)]

    usual = np.array([np.median(near[inside[:, at], at]) for at in range(len(homes))])
    labels[(inside & (against | (near < MIN_STAYING * usual))).any(1)] = NONE
    labels[taken["row"]] = taken["home"]
    places, found = rows.index.to_numpy(), pd.Series(labels).groupby(labels).indices
    return [groups[it]._replace(places=places[own]) for it, own in found.items() if it != NONE]


def _saying(rows: pd.DataFrame, means: sparse.csr_array, gists: Gists, space: Space) -> Flags:
    """Whether each row has words like the opinion words of each mean of rows."""
    opinions = rows["opinion"].to_numpy()
    faults = unit(space.vectors.means(means, opinions))
    found = gists.likeness(faults) >= MIN_FAULT
    # A gist leaves verdicts out. Of a thing that is seldom praised, "disgusting" does say "dirty".
    own = space.vague[opinions] & (opinions > 0) & ~space.praised[rows["subject"]]
    found[own] |= space.vectors[opinions[own]] @ faults.T >= MIN_FAULT
    return found


def _offers(near: Floats, inside: Flags, free: Flags, loose: Flags, said: Ints) -> pd.DataFrame:
    """The rows that one reason might take, with the `turn` of each one's sentence to be read."""
    rows = np.flatnonzero((near >= MIN_GIST) & (inside | free))
    rows = rows[np.argsort(-near[rows], kind="stable")]
    rows = rows[inside[rows] | ~np.isin(said[rows], said[inside])]
    share = np.cumsum(inside[rows]) / np.cumsum(~loose[rows]).clip(min=1)
    rows = rows[: np.flatnonzero(share >= MIN_HELD).max(initial=-1) + 1]
    rows = rows[~inside[rows]]
    turns = pd.factorize(said[rows])[0]
    return pd.DataFrame({"row": rows, "gist": near[rows], "said": said[rows], "turn": turns})


def _taken(
    offers: pd.DataFrame, sizes: Ints, meanings: Floats, read: Callable[[Ints], Floats]
) -> pd.DataFrame:
    """Each row that there is time to read, with its best `home` and its `fit` there."""
    turns = offers["turn"].to_numpy() / np.sqrt(sizes[offers["home"]])
    firsts = pd.Series(turns).groupby(offers["said"].to_numpy()).min()
    offers = offers[offers["said"].isin(firsts.nsmallest(READ).index)]
    if offers.empty:
        return offers.assign(fit=0.0)
    clauses = (read(offers["row"].to_numpy()) * unit(meanings)[offers["home"]]).sum(1)
    offers = offers.assign(fit=GIST_SHARE * offers["gist"] + (1 - GIST_SHARE) * clauses)
    return offers.sort_values("fit", kind="stable").drop_duplicates("row", keep="last")
