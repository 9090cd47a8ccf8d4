"""Seed words as rows (term, axis, class) of a vocabulary."""

from collections.abc import Mapping, Sequence

import numpy as np

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.errors import InputError
from absa_core.records import POLARITIES, Seeds
from absa_core.text.vocabulary import Vocabulary

ASPECT, SENTIMENT = 0, 1
_ENOUGH = 2


def place_seeds(
    seeds: Seeds,
    terms: Mapping[str, str],
    vocabulary: Vocabulary,
    counts: Ints,
    spares: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Ints, list[str]]:
    """Return the rows of the seeds that the corpus has, and a warning for each that it lacks.

    `terms` gives each seed and aspect name as the tokeniser reads it; the vocabulary has them.
    With `spares`, other teachers read the seeds too, so it is no fault if the corpus has none.
    """
    known = vocabulary.numbers
    groups = [(ASPECT, "aspect", dict(seeds.aspects))]
    groups.append((SENTIMENT, "sentiment", {name: seeds.sentiments[name] for name in POLARITIES}))
    listed = {terms[word] for _, _, group in groups for words in group.values() for word in words}
    present = {word for word, term in terms.items() if term in known and counts[known[term]]}
    given = [word in present for words in seeds.aspects.values() for word in words]
    # Where most seeds are absent, they are in another language than the reviews, not misspelt.
    in_their_language = 2 * sum(given) >= len(given)
    rows: dict[tuple[int, int], tuple[int, str]] = {}
    warnings = []
    for axis, kind, group in groups:
        for label, (name, words) in enumerate(group.items()):
            # A name yields to a listed seed: `service` may be both an aspect and another's seed.
            named = [name] if axis == ASPECT and terms[name] not in listed else []
            found = [word for word in (*named, *words) if word in present]
            missing = [word for word in words if word not in present]
            if missing and (found if spares is None else axis == ASPECT and in_their_language):
                warnings.append(
                    f"These seeds of the {kind} {name!r} are missing or too rare in the reviews: "
                    f"{', '.join(missing)}. Check their spelling."
                )
            if spares is not None and len(found) < _ENOUGH:
                free = [
                    it for it in spares[name] if terms[it] not in listed and it not in seeds.aspects
                ]
                usable = [it for it in (*found, *free) if terms[it] in known] or [*named, *words]
                numbers = vocabulary.look_up(terms[it] for it in usable or [name])
                rows |= {
                    (int(number), axis): (label, name)
                    for number in numbers
                    if (number, axis) not in rows
                }
                continue
            if not found and axis == SENTIMENT:
                # Reviews may really hold no complaint; its topic then only opposes the other.
                warnings.append(
                    f"No seed of the sentiment {name!r} occurs often enough in the reviews: "
                    f"{', '.join(words)}. The model may never say {name!r}. Add such reviews, or "
                    "seeds that your reviewers use."
                )
                found = list(words)
            if not found:
                raise InputError(
                    f"No seed of the {kind} {name!r} occurs often enough in the reviews: "
                    f"{', '.join((*named, *words))}. Add a word that your reviewers use for it, "
                    "or remove it from the aspects file."
                )
            for word in found:
                owner = rows.setdefault((known[terms[word]], axis), (label, name))[1]
                if owner != name:
                    raise InputError(
                        f"The seed {word!r} is under both {owner!r} and {name!r}. Keep it in one."
                    )
    return np.array([(*key, label) for key, (label, _) in rows.items()], np.int32), warnings


def seed_means(seeds: Ints, vectors: Floats, axis: int) -> Floats:
    """The mean vector of each class's seeds."""
    mine = seeds[seeds[:, 1] == axis]
    classes = range(mine[:, 2].max() + 1)
    return np.stack([vectors[mine[mine[:, 2] == label, 0]].mean(0) for label in classes])


def grow_seeds(
    seeds: Ints, vectors: Floats, vocabulary: Vocabulary, counts: Ints, each: int
) -> Ints:
    """Give each class the frequent terms that are near its seeds and far from the others'."""
    free = vocabulary.content & (counts >= 20)
    free[seeds[:, 0]] = False
    candidates = np.flatnonzero(free)
    directions = unit(vectors)
    means = [seed_means(seeds, directions, axis) for axis in (ASPECT, SENTIMENT)]
    classes: Sequence[tuple[int, int]] = [
        (axis, label) for axis in (ASPECT, SENTIMENT) for label in range(len(means[axis]))
    ]
    nearness = directions[candidates] @ unit(np.concatenate(means)).T
    rows = []
    for column, (axis, label) in enumerate(classes):
        lead = nearness[:, column] - np.delete(nearness, column, 1).max(1).clip(0)
        best = np.argsort(-lead, kind="stable")[:each]
        rows += [(term, axis, label) for term in candidates[best[lead[best] > 0]]]
    return np.concatenate([seeds, np.array(rows, np.int32).reshape(-1, 3)])
