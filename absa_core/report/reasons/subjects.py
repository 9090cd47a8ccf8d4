"""What the sentences that fit no aspect are about, for models that give them no tone.

A theme is a thing that those sentences name more often than the others do, with the words that
keep it company. Themes are found in a sample, and then counted in every review.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.grouping.languages import language
from absa_core.report.tally import ReviewFacts
from absa_core.text.rules import ENGLISH
from absa_core.text.sentences import split
from absa_core.text.things import find_things, singular
from absa_core.text.vocabulary import Vocabulary

COMPANIONS = 4
MIN_USES = 3
SAMPLED_SENTENCES = 15_000


def find_subjects(tally: ReviewFacts, count: int) -> tuple[pd.DataFrame, pd.Series]:
    """The themes, commonest first, and by row of `findings` the name of each theme in the row."""
    findings = tally.findings[["status", "sentence", "review"]].dropna()
    loose, placed = (findings[findings["status"] == it] for it in ("no_aspect", "ok"))
    lowered = loose["sentence"].astype("string").str.lower()
    rows, members = [], []
    for forms, company in islice(_subjects(_sample(loose), _sample(placed)), count):
        naming = loose[lowered.str.contains(rf"\b(?:{'|'.join(map(re.escape, forms))})\b")]
        reviews = naming["review"].unique()
        if len(reviews) >= MIN_USES:
            rating = tally.reviews.loc[reviews, "rating"].mean()
            rows.append((forms[0], ", ".join(company), len(reviews), rating))
            members.append(pd.Series(forms[0], naming.index))
    themes = pd.DataFrame(rows, columns=["theme", "goes_with", "reviews", "rating"])
    themes = themes.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)
    return themes, pd.concat(members) if members else pd.Series([], dtype=str)


def _sample(findings: pd.DataFrame) -> list[str]:
    size = min(len(findings), SAMPLED_SENTENCES)
    return list(findings["sentence"].sample(size, random_state=0))


def _subjects(loose: list[str], placed: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each thing's singular and plural, and its companions; not one that restates an earlier."""
    if not loose:
        return
    corpus = split(loose + placed, whole=True)
    vocabulary = Vocabulary.of(corpus.words)
    rows, words = vocabulary.words(corpus), vocabulary.terms
    entries = np.ones(len(rows.values)), (rows.owners, rows.values)
    holds = sparse.csc_array(entries, shape=(len(rows), len(words))).sign()
    inside = holds[: len(loose)]
    uses, uses_elsewhere = inside.sum(axis=0), holds[len(loose) :].sum(axis=0)
    typical = (uses >= MIN_USES) & (uses * uses_elsewhere.sum() >= uses_elsewhere * uses.sum())
    english = language(ENGLISH)
    nouns: dict[str, list[int]] = {}
    for thing in sorted(find_things(rows, vocabulary, MIN_USES), key=lambda it: -uses[it]):
        stem = english.stem(words[thing])
        # "The old one" and "the worst" pass for nouns.
        if typical[thing] and stem not in english.vague and stem not in english.poles:
            nouns.setdefault(singular(words[thing]), []).append(thing)
    covered = np.zeros(len(loose), bool)
    for forms in nouns.values():
        naming = inside[:, forms].sum(axis=1) > 0
        if covered[naming].mean() <= 0.5:
            covered |= naming
            together = (naming @ inside) * vocabulary.content
            together[forms] = 0
            lift = together / np.maximum(uses, 1) / naming.mean()
            closest = np.argsort(-together * np.log(np.maximum(lift, 1)), kind="stable")
            company = [words[it] for it in closest[:COMPANIONS] if together[it] >= MIN_USES]
            yield [words[it] for it in forms], company
