"""Average-linkage clusters of phrases, in time that grows with their number, not its square.

The commonest phrases are clustered, and each other one joins the cluster that it is most like.
Those that join none are cut into blocks of similar ones, and each block is clustered.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from absa_core.common.arrays import Flags, Floats, Ints

BLOCK = 1_200
MAX_LEFT_OVER = 20_000
NONE = -1
_APART = 1e9
"""A distance that no average over a block can bring within reach."""


def cluster(
    vectors: Callable[[Ints], Floats], poles: sparse.csr_array, likeness: float, *, thorough: bool
) -> Ints:
    """A label for each phrase; the phrases come commonest first.

    `vectors` gives those of some phrases. Two phrases at opposite `poles` never share a label.
    Unless `thorough`, a rare phrase that joins no cluster gets `NONE`.
    """
    count = poles.shape[0]
    labels = np.full(count, NONE)
    common = np.arange(min(count, BLOCK))
    placed = vectors(common)
    labels[common] = _agglomerate(placed, poles[common], likeness)
    if count <= BLOCK:
        return labels
    members = _indicator(labels[common])
    # The mean likeness to a cluster's members is the product with their mean.
    means = (members @ placed) / members.sum(axis=1)[:, None]
    sides = members @ poles[common]
    for start in range(BLOCK, count, BLOCK):
        rows = np.arange(start, min(start + BLOCK, count))
        near = np.where(opposed(poles[rows], sides), -1, vectors(rows) @ means.T)
        labels[rows] = np.where(near.max(axis=1) >= likeness, near.argmax(axis=1), NONE)
    labels[_outvoted(labels, poles)] = NONE
    if thorough and len(left := np.flatnonzero(labels == NONE)[:MAX_LEFT_OVER]):
        placed = vectors(left)
        for block in _blocks(placed, np.arange(len(left))):
            found = _agglomerate(placed[block], poles[left[block]], likeness)
            labels[left[block]] = labels.max() + 1 + found
    return labels


def _agglomerate(vectors: Floats, poles: sparse.csr_array, likeness: float) -> Ints:
    return linked(vectors @ vectors.T, opposed(poles, poles), likeness)


def linked(likenesses: Floats, apart: Flags, likeness: float) -> Ints:
    """A label for each row of a square. Two that are `apart` never share one."""
    if len(likenesses) < 2:
        return np.zeros(len(likenesses), int)
    distances = np.where(apart, _APART, np.maximum(1 - likenesses, 0))
    tree = linkage(squareform(distances, checks=False), "average")
    return np.asarray(fcluster(tree, 1 - likeness, "distance") - 1)


def led(likenesses: Floats, apart: Flags, doubted: Flags, sizes: Ints, likeness: float) -> Ints:
    """Like `linked`, but the largest choose first, and count the most.

    So a small one that is `apart` from a large one cannot keep it from its like. One that is
    `doubted` with another is kept only from a cluster which that one leads.
    """
    labels, waiting = np.arange(len(sizes)), np.ones(len(sizes), bool)
    for leader in np.argsort(-sizes, kind="stable").tolist():
        if not waiting[leader]:
            continue
        waiting[leader], own = False, [leader]
        while True:
            near = sizes[own] @ likenesses[own] / max(sizes[own].sum(), 1)
            fitting = waiting & (near >= likeness) & ~apart[own].any(0) & ~doubted[leader]
            if not fitting.any():
                break
            own.append(int(np.where(fitting, sizes, -1).argmax()))
            waiting[own[-1]], labels[own[-1]] = False, leader
    return labels


def opposed(some: sparse.csr_array, others: sparse.csr_array) -> Flags:
    """Whether each of `some` rows and each of `others` take different sides on any scale."""
    return np.asarray((_by_side(some, 1) @ _by_side(others, -1).T).toarray())


def _by_side(poles: sparse.csr_array, side: int) -> sparse.csr_array:
    """Two columns for each scale."""
    entries = poles.data != 0, 2 * poles.indices + (side * poles.data > 0), poles.indptr
    return sparse.csr_array(entries, shape=(poles.shape[0], 2 * poles.shape[1]))


def _outvoted(labels: Ints, poles: sparse.csr_array) -> Ints:
    """Opposites can both join a cluster that took no side. The first to join decides."""
    entries = poles.tocoo()
    keys = labels[entries.row] * poles.shape[1] + entries.col
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(entries.row[entries.data * entries.data[firsts][places] < 0])


def _indicator(labels: Ints) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def _blocks(vectors: Floats, rows: Ints) -> Iterator[Ints]:
    """Halve along the direction in which the vectors differ most, until the parts are small."""
    if 2 * len(rows) <= max(BLOCK, 2):
        yield rows
        return
    for half in np.array_split(rows[_order(vectors[rows])], 2):
        yield from _blocks(vectors, half)


def _order(vectors: Floats) -> Ints:
    centred = vectors - vectors.mean(axis=0)
    direction = centred[0]
    for _ in range(5):
        direction = (centred @ direction) @ centred
        direction /= max(np.linalg.norm(direction), 1e-9)
    return np.argsort(centred @ direction, kind="stable")
