"""Correct the counts for the model's errors, from an audit of these reviews' sentences.

This is prediction-powered inference, stratified by the model's answer: the audit says what the
sentences given each answer really say, and the table says how many were given it. The intervals
are quantiles of draws from Jeffreys' posteriors, with a fixed seed.

An audit checks sentences, while the report counts reviews. How many reviews the true complaints
fall in depends on whether errors strike whole reviews or single sentences, which an audit cannot
tell. Both are worked out, and an interval covers both.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from absa_core.evaluation.metrics import share
from absa_core.evaluation.outcomes import COMPLAINS, MENTIONS, OUTCOMES, fingerprint
from absa_core.report.significance import Floats
from absa_core.report.tally import ReviewFacts

DRAWS = 4000
TAIL = 0.025
MIN_AUDITED = 50
"""With fewer sentences, a corrected figure would say more of the prior than of the model."""

_ESTIMATES = ("precision", "recall", "corrected_per_100", "corrected_share")
COLUMNS = [
    "aspect",
    "labelled",
    "predicted",
    "agreed",
    *(name + end for name in _ESTIMATES for end in ("", "_low", "_high")),
]


@dataclass(frozen=True, slots=True)
class Accuracy:
    """`table` is `Summary.accuracy`. `leaders` are the aspects that may draw most complaints."""

    table: pd.DataFrame
    leaders: list[str]


def accuracy(tally: ReviewFacts, evaluation: Mapping[str, Any] | None) -> Accuracy:
    evaluation = evaluation or {}
    aspects = sorted(tally.mentions["aspect"].unique())
    outcomes = {name: np.array(it) for name, it in evaluation.get("outcomes", {}).items()}
    rows = {name: _agreement(outcomes[name]) for name in aspects if name in outcomes}
    leaders = _leaders_by_count(tally)
    if rows and len(rows) == len(aspects) and _is_an_audit_of(tally, evaluation):
        rng, draws = np.random.default_rng(0), {}
        sentences = tally.sentences
        for name in aspects:
            said = _outcomes_by_review(tally, sentences, name)
            draws[name], shares = _corrected(said, outcomes[name], rng)
            rows[name] |= _estimate("corrected_per_100", 100 * draws[name])
            rows[name] |= _estimate("corrected_share", shares)
        leaders = _leaders_by_draws(draws) if leaders else []
    table = pd.DataFrame([{"aspect": name, **row} for name, row in rows.items()], columns=COLUMNS)
    return Accuracy(table, leaders)


def _agreement(counts: np.ndarray) -> dict[str, float]:
    """On complaints, since those are what the report counts."""
    labelled, predicted = int(counts[COMPLAINS].sum()), int(counts[:, COMPLAINS].sum())
    agreed = int(counts[COMPLAINS, COMPLAINS])
    row: dict[str, float] = {"labelled": labelled, "predicted": predicted, "agreed": agreed}
    for name, total in (("precision", predicted), ("recall", labelled)):
        if total:
            score = share(agreed, total)
            row |= {name: score.value, f"{name}_low": score.low, f"{name}_high": score.high}
    return row


def _is_an_audit_of(tally: ReviewFacts, evaluation: Mapping[str, Any]) -> bool:
    """Errors measured on other texts say too little about these to correct them."""
    if evaluation["count"] < MIN_AUDITED:
        return False
    checked = set(evaluation.get("fingerprints", ()))
    sentences = tally.findings["sentence"].dropna().tolist()
    return 2 * len(checked.intersection(map(fingerprint, sentences))) > len(checked)


def _outcomes_by_review(tally: ReviewFacts, sentences: pd.Series, aspect: str) -> Floats:
    """For each review, how many of its sentences the model gave each outcome."""
    findings = tally.findings
    outcome = (findings["aspect"] == aspect) * np.where(
        findings["sentiment"] == "negative", COMPLAINS, MENTIONS
    )
    said = findings[["review"]].assign(outcome=outcome).groupby(sentences).max()
    counts = np.zeros((len(tally.reviews), len(OUTCOMES)))
    np.add.at(counts, (tally.reviews.index.get_indexer(said["review"]), said["outcome"]), 1)
    return counts


def _corrected(said: Floats, audit: np.ndarray, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Draws of the part of all reviews, and of those that mention the aspect, that complain.

    Each has a row for errors that strike whole reviews, and one for errors that strike sentences.
    """
    truth = np.stack([rng.dirichlet(column + 0.5, DRAWS) for column in audit.T], axis=-1)
    sentences = truth * said.sum(axis=0)
    complain = _reviews(said, sentences, [COMPLAINS])
    mention = np.maximum(_reviews(said, sentences, [MENTIONS, COMPLAINS]), complain)
    # These reviews are themselves a sample, as the uncorrected intervals allow.
    of_all, of_mentions = (
        rng.beta(complain + 0.5, whole - complain + 0.5) for whole in (len(said), mention)
    )
    return of_all, of_mentions


def _reviews(said: Floats, sentences: Floats, outcomes: list[int]) -> Floats:
    """Draws of how many reviews truly have such a sentence. `sentences` is `[draw, true, said]`."""
    lengths, flagged = said.sum(axis=1), said[:, outcomes].sum(axis=1)
    true = sentences[:, outcomes].sum(axis=(1, 2))
    hits = sentences[:, outcomes][:, :, outcomes].sum(axis=(1, 2))
    false_alarms = (flagged.sum() - hits) / np.maximum(lengths.sum() - true, 1)
    skill = np.maximum(hits / true - false_alarms, 1e-3)
    # If errors strike whole reviews, a review repeats itself as often as the model says it does.
    repeats = flagged.sum() / max(np.count_nonzero(flagged), 1) - 1 if flagged.any() else 0
    # If they strike sentences, that is off by as much as the pairs of sentences in one review are.
    pairs = flagged @ (flagged - 1)
    true_pairs = (
        pairs
        - 2 * false_alarms * (flagged @ (lengths - 1))
        + false_alarms**2 * (lengths @ (lengths - 1))
    ) / skill**2
    scale = np.maximum(true_pairs, 0) / true * flagged.sum() / max(pairs, 1)
    true_repeats = np.minimum(repeats * scale, lengths @ (lengths - 1) / lengths.sum())
    return np.asarray(np.minimum([true / (1 + repeats), true / (1 + true_repeats)], len(said)))


def _estimate(name: str, draws: Floats) -> dict[str, float]:
    return {
        name: float(np.median(draws.mean(axis=0))),
        f"{name}_low": float(np.quantile(draws.min(axis=0), TAIL)),
        f"{name}_high": float(np.quantile(draws.max(axis=0), 1 - TAIL)),
    }


def _leaders_by_draws(draws: Mapping[str, Floats]) -> list[str]:
    first, *others = sorted(draws, key=lambda name: -np.median(draws[name].mean(axis=0)))
    least = draws[first].min(axis=0)
    return [first, *(it for it in others if (draws[it].max(axis=0) >= least).mean() > TAIL)]


def _leaders_by_count(tally: ReviewFacts) -> list[str]:
    """The first, and those that McNemar's exact test does not put behind it."""
    complaints = tally.mentions[tally.mentions["negative"]]
    reviews = {name: set(it["review"]) for name, it in complaints.groupby("aspect")}
    ranked = sorted(reviews, key=lambda name: -len(reviews[name]))

    def is_behind(name: str) -> bool:
        first, other = reviews[ranked[0]], reviews[name]
        differing = len(first ^ other)
        return bool(differing and binomtest(len(other - first), differing).pvalue <= 2 * TAIL)

    return [name for name in ranked if not is_behind(name)]
