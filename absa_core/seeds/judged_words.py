"""The words that a sample's opinions are made of, placed by what those opinions are about."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.grouping.wording import Wording, read_wordings
from absa_core.seeds.preview import Preview
from absa_core.text import english
from absa_core.text.things import is_everyday, singular

MAX_WORDS = 2
"""Of a target that is a term, and of an opinion whose words are terms."""

MIN_USES = 2
PRIOR_USES = 2
"""A term's opinions have half of their say in its place when there are this many."""

OWN_WEIGHT = 0.4
"""Of what a term means by itself, beside what its opinions are about."""


def judged_words(
    preview: Preview, whole: Collection[str], seeds: Sequence[str]
) -> tuple[list[str], Ints, Floats]:
    """The terms, commonest first, their uses, and a vector for each of them and then each seed.

    A term is a target ("battery life") or a word that says what is right or wrong ("slow").
    """
    rows, found = preview.opinions()
    numbers, wordings = read_wordings(
        pd.concat([rows["target"], rows["opinion"]], ignore_index=True),
        pd.concat([rows["language"]] * 2, ignore_index=True),
    )
    things, qualities = ([terms(it, whole) for it in wordings] for terms in (_thing, _qualities))
    vectors = np.zeros((len(rows), preview.states.shape[1]), np.float32)
    pairs = []
    roles = (things, qualities), np.split(numbers, 2), (found.targets, found.words)
    for terms, of_row, spans in zip(*roles, strict=True):
        pairs += [(row, term) for row, it in enumerate(of_row.tolist()) for term in terms[it]]
        telling = np.flatnonzero([bool(terms[it]) for it in of_row])
        vectors[telling] += _unsigned(preview.of_spans(spans[telling]), rows["sentiment"][telling])

    uses = pd.DataFrame(pairs, columns=["row", "term"]).drop_duplicates()
    uses["key"] = uses["term"].map(singular)
    counts = uses["key"].value_counts().loc[lambda it: it >= MIN_USES]
    spelt = uses.value_counts(["key", "term"]).reset_index().drop_duplicates("key")
    names = spelt.set_index("key")["term"][counts.index].tolist()
    if not names:
        return [], np.zeros(0, int), np.zeros((len(seeds), 1), np.float32)

    keys = pd.DataFrame({"key": [*counts.index, *map(singular, seeds)]}).reset_index()
    held = keys.merge(uses, on="key")
    entries = np.ones(len(held), np.float32), (held["index"], held["row"])
    holds = sparse.csr_array(entries, shape=(len(keys), len(rows)))
    # A word that is said of everything, such as "smooth", has a short mean, and so little say.
    about = (holds @ unit(vectors)) / (holds.sum(axis=1)[:, None] + PRIOR_USES)
    own = preview.of_texts([*names, *seeds])
    own = unit(own - own[: len(names)].mean(axis=0))
    return names, counts.to_numpy(), unit(about + OWN_WEIGHT * own)


def _thing(target: Wording, whole: Collection[str]) -> list[str]:
    words = target.words
    named = not target.vague and len(words) <= MAX_WORDS and _telling(words[-1], whole)
    return [" ".join(words)] if named else []


def _qualities(opinion: Wording, whole: Collection[str]) -> list[str]:
    words = [it for it in opinion.words if opinion.language.names_something(it)]
    telling = [it for it in words if _telling(it, whole) and it not in english.EVERYDAY_WORDS]
    return telling if len(words) <= MAX_WORDS else []


def _telling(word: str, whole: Collection[str]) -> bool:
    return (
        word.isalpha() and len(word) > 1 and singular(word) not in whole and not is_everyday(word)
    )


def _unsigned(vectors: Floats, sentiments: pd.Series) -> Floats:
    """Without what all praise, or all blame, has in common: "fast" and "slow" are one aspect."""
    for rows in sentiments.groupby(sentiments).indices.values():
        vectors[rows] -= vectors[rows].sum(axis=0) / (len(rows) + PRIOR_USES)
    return unit(vectors)
