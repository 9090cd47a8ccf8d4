"""Gather the complaints on one subject that clustering by aspect and by phrase has scattered.

An event is told in many ways, and the model files it under several aspects or none: "came with a
hair", "a hair was baked into my pizza". What the tellings share is their subject.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.grouping.clusters import NONE, cluster
from absa_core.grouping.names import Namer, Phrases
from absa_core.grouping.space import Space

SUBJECTS = 250
SAME_TOPIC = 0.5
LIKENESS = 0.5
MIN_USES = 3
MIN_ON_SUBJECT = 0.6
"""The share of a group's rows that must have one subject, for it to be the group's."""

THING_WEIGHT, FAULT_WEIGHT = 0.65, 1.2
"""Of the subject beside the opinion words. Much can be wrong with a table, but a hair is a hair."""

MIN_SIDE = 0.2
"""A group takes the side that this share of its rows take."""

MIN_SETTLED = 0.05
"""A group with this share of its aspect's complaints never moves to another aspect."""

MIN_LEADING, MIN_DISTINCT = 0.5, 0.3
"""If no cluster has the first share of a sore subject's rows, those under the second are pooled."""

NEAR_WORDING, MIN_SAYING = 0.25, 0.4
"""Opinion words this like a name's are covered by it, and a name must cover this share of rows."""


class Group(NamedTuple):
    """A group of bare verdicts has no `opinion` in its name, and a `scattered` one has its subject
    there. A `gathered` one has one subject, and a `vague` one a name that says too little.
    """

    aspect: str
    places: Ints
    phrases: Phrases
    opinion: int
    target: int
    scattered: bool = False
    gathered: bool = False
    vague: bool = False


def gather(
    rows: pd.DataFrame, groups: Sequence[Group], space: Space, namers: Mapping[str, Namer]
) -> list[Group]:
    """`groups` of the complaints in `rows`, with those that say the same of one subject joined."""
    rows = rows.set_index("place")
    complaints = rows["aspect"].value_counts()
    gathered = []
    for _, on_topic in _pieces(rows, groups, space).groupby("topic"):
        for aspect, own, pooled in _joined(on_topic, complaints, space):
            phrases = Phrases.of(own["opinion"].to_numpy(), own["target"].to_numpy())[0]
            telling = phrases.take(~space.vague[phrases.opinions])
            subject = int(own["subject"][own["subject"] > 0].mode()[0])
            is_fault = bool(own["is_fault"].mean() > 0.5)
            places = own.index.to_numpy()
            if is_fault:
                # Only words that hold the fault can name it: "found a hair".
                key = space.wordings[subject].key
                holds = [key in space.wordings[it].key for it in telling.opinions]
                telling = telling.take(np.array(holds, bool))
                pooled = telling.uses.sum() < MIN_LEADING * len(own)
            pool = Group(aspect, places, phrases, subject, 0, scattered=True)
            if pooled:
                gathered.append(pool)
            elif len(telling.uses):
                opinion, target = namers[aspect].gathered(telling, 0 if is_fault else subject)
                # "Rude manager" is false of a hundred remarks on managers, if two of them say so.
                if is_fault or _saying(opinion, telling, space) >= MIN_SAYING * len(own):
                    gathered.append(Group(aspect, places, phrases, opinion, target))
                else:
                    vague = bool(telling.uses.sum() < MIN_LEADING * len(own))
                    gathered.append(pool._replace(vague=vague))
    moved = np.zeros(rows.index.to_numpy().max(initial=0) + 1, bool)
    for group in gathered:
        moved[group.places] = True
    left = (it._replace(places=it.places[~moved[it.places]]) for it in groups)
    gathered = [it._replace(gathered=True) for it in gathered]
    return [*gathered, *(it for it in left if len(it.places))]


def _saying(opinion: int, phrases: Phrases, space: Space) -> int:
    """How many of the phrases' uses have words like those of `opinion`."""
    likeness = space.vectors[phrases.opinions] @ space.vectors[np.array([opinion])][0]
    return int(phrases.uses[likeness >= NEAR_WORDING].sum())


def _pieces(rows: pd.DataFrame, groups: Sequence[Group], space: Space) -> pd.DataFrame:
    """The rows that may move, with their subject's `topic`, and the `piece` that they move in.

    A piece is a group that has one topic, or a row that is in no telling group. A row on a sore
    subject or a fault also leaves a group that is smaller than its topic.
    """
    subjects = np.where(space.vague[rows["subject"]], 0, rows["subject"])
    if not subjects.any():
        return rows.assign(topic=0).iloc[:0]
    named, of_row = Phrases.of(np.zeros_like(subjects), subjects)
    topics = np.where(subjects > 0, space.cluster_targets(named, SAME_TOPIC)[of_row], NONE)
    alone = rows.index.to_numpy() + len(groups)
    pieces = np.arange(rows.index.max() + 1) + len(groups)
    for number, group in enumerate(groups):
        if group.opinion:
            pieces[group.places] = number
    rows = rows.assign(subject=subjects, topic=topics, piece=pieces[rows.index])
    shares = rows.groupby("piece")["topic"].value_counts(normalize=True).reset_index()
    shared = shares[shares["proportion"] >= MIN_ON_SUBJECT].set_index("piece")["topic"]
    of_piece = rows["piece"].map(shared).fillna(NONE).astype(int)
    in_piece, in_topic = (rows.groupby(it)[it].transform("size") for it in ("piece", "topic"))
    special = rows["is_sore"] | rows["is_fault"]
    leaves = special & (topics != NONE) & (of_piece != topics) & (in_piece < in_topic)
    rows = rows.assign(topic=of_piece.mask(leaves, topics), piece=rows["piece"].mask(leaves, alone))
    # "Awful pizza" is no rewording of "cold pizza".
    rows = rows[~space.vague[rows["opinion"]] | special]
    sizes = rows["topic"][rows["topic"] != NONE].value_counts().head(SUBJECTS)
    return rows[rows["topic"].isin(sizes.index[sizes >= MIN_USES])]


def _joined(
    rows: pd.DataFrame, complaints: pd.Series, space: Space
) -> Iterator[tuple[str, pd.DataFrame, bool]]:
    """The aspect and rows of each set of a topic's pieces that go together, and if it is a pool."""
    _, firsts, of_row, uses = np.unique(
        rows["piece"], return_index=True, return_inverse=True, return_counts=True
    )
    if len(uses) < 2:
        return
    aspects = rows["aspect"].to_numpy()[firsts]
    settled = (aspects != "") & (uses >= MIN_SETTLED * complaints[aspects].to_numpy())
    labels = _labels(rows, of_row, uses, space)
    shares, pool = np.bincount(labels, uses) / len(rows), labels.max() + 1
    if rows["is_sore"].mean() >= MIN_ON_SUBJECT and shares.max() < MIN_LEADING:
        labels = np.where(shares[labels] < MIN_DISTINCT, pool, labels)
    for label in np.flatnonzero(np.bincount(labels) > 1):
        pieces = np.flatnonzero(labels == label)
        voting = pieces[settled[pieces]] if settled[pieces].any() else pieces
        totals = {it: uses[voting[aspects[voting] == it]].sum() for it in set(aspects[voting])}
        aspect = max(sorted(totals), key=totals.__getitem__)
        pieces = pieces[~settled[pieces] | (aspects[pieces] == aspect)]
        if len(pieces) > 1 and uses[pieces].sum() >= MIN_USES:
            own = rows[np.isin(of_row, pieces)]
            if own["subject"].any():
                yield aspect, own, label == pool


def _labels(rows: pd.DataFrame, pieces: Ints, uses: Ints, space: Space) -> Ints:
    """A cluster for each piece; `pieces` has the number of each row's."""
    opinions = rows["opinion"].to_numpy()
    weights = np.where(rows["is_fault"], FAULT_WEIGHT, THING_WEIGHT)[:, None]
    said = space.vectors[opinions] * ~space.vague[opinions, None]
    vectors = unit(said + weights * space.vectors[rows["subject"].to_numpy()])
    order = np.argsort(-uses, kind="stable")
    means = sparse.csr_array((1 / uses[pieces], (pieces, np.arange(len(rows)))))[order]
    centres: Floats = means @ vectors
    poles = means @ space.poles[opinions]
    poles = sparse.csr_array(poles * (abs(poles) >= MIN_SIDE))
    poles.eliminate_zeros()
    labels = cluster(centres.__getitem__, poles, LIKENESS, thorough=True)
    return labels[np.argsort(order)]
