"""The user's own labels as a teacher."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from absa_core.common.arrays import Floats, Ragged
from absa_core.common.linear import ridge
from absa_core.common.soft_labels import SoftLabels
from absa_core.errors import InputError
from absa_core.records import POLARITIES, LabelledText
from absa_core.teaching.lexicon import Lexicon
from absa_core.teaching.pseudo_labels import PseudoLabels
from absa_core.teaching.teacher import TeacherInput, TeacherScores, bags, mean_directions

# With this many labelled texts, the teacher weighs half as much as one of the others.
_HALF_WEIGHT = 200
_LABEL_SHARE, _MAX_REPEATS = 0.15, 10
# What the seeds say of a word counts as much as this many labelled texts.
_LEXICON_VOTES = 2


def as_soft_labels(
    texts: Sequence[LabelledText], aspects: Sequence[str]
) -> tuple[SoftLabels, SoftLabels]:
    """Aspect and sentiment labels. `presence` is NaN where a text's labels do not tell."""
    columns = {name.casefold(): column for column, name in enumerate(aspects)}
    about, sentiment = np.zeros((len(texts), len(aspects))), np.zeros((len(texts), 2))
    presence = np.full((len(texts), 2), np.nan)
    for row, text in enumerate(texts):
        named = [label.aspect for label in text.labels if label.aspect is not None]
        said = [label.sentiment for label in text.labels if label.sentiment is not None]
        if unknown := [name for name in named if name.casefold() not in columns]:
            raise InputError(
                f"The labels name the aspect {unknown[0]!r}, but the aspects are "
                f"{', '.join(aspects)}. Correct the label, or add the aspect."
            )
        about[row, [columns[name.casefold()] for name in named]] = 1
        sentiment[row] = [said.count(polarity) for polarity in POLARITIES]
        if named or not text.labels:
            presence[row, 0] = bool(named)
        if said:
            presence[row, 1] = sentiment[row].any()
    return SoftLabels(_shares(about), presence[:, 0]), SoftLabels(
        _shares(sentiment), presence[:, 1]
    )


def _shares(counts: Floats) -> Floats:
    shares: Floats = (counts + 1e-6) / (counts + 1e-6).sum(1, keepdims=True)
    return shares


def corrected(lexicon: Lexicon, words: Ragged, labels: SoftLabels) -> Lexicon:
    """Move each word toward the aspects of the labelled texts that hold it, or toward none."""
    told, known = np.flatnonzero(~np.isnan(labels.presence)), lexicon.aspects
    words, labels = words.take(told), labels.take(told)
    holders = bags(words, np.ones(len(words.values)), len(known.presence)).T
    votes = _LEXICON_VOTES * known.classes + holders @ labels.with_none()[:, :-1]
    presence = known.presence * votes.sum(1) / (_LEXICON_VOTES + holders.sum(1))
    return replace(lexicon, aspects=SoftLabels(_shares(votes), presence))


def swayed(logits: Floats, words: Ragged, before: Lexicon, after: Lexicon) -> Floats:
    """Sentences' aspect logits, moved toward their words' as far as the labels moved those.

    Otherwise the corpus's own sentences would go on teaching what the labels correct.
    """
    old, new = (
        words.reduce(np.add, it.aspects.with_none()[words.values, :-1]) for it in (before, after)
    )
    gained = (new - old).clip(min=0) / old.sum(1, keepdims=True).clip(min=1)
    kept = (1 - gained.sum(1, keepdims=True)).clip(min=0)
    moved: Floats = np.log(kept * softmax(logits, axis=1) + gained + 1e-9)
    return moved


@dataclass(frozen=True, slots=True)
class LabelTeacher:
    """Spreads the labels over the corpus, by a linear probe on mean word vectors."""

    rows: Ragged
    aspects: SoftLabels
    sentiments: SoftLabels
    vectors: Floats
    word_weights: Floats

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        known, wanted = (
            mean_directions(rows, self.word_weights[rows.values], self.vectors)
            for rows in (self.rows, corpus.terms.take(corpus.chosen))
        )

        def logits(labels: SoftLabels) -> Floats | None:
            told = labels.presence > 0
            if len(set(labels.classes[told].argmax(1))) < 2:
                return None
            return 12 * ridge(known[told], labels.classes[told], wanted, 1.0)

        sentiment = logits(self.sentiments)
        polarity = None if sentiment is None else sentiment[:, 0] - sentiment[:, 1]
        return TeacherScores(
            logits(self.aspects), polarity, len(known) / (len(known) + _HALF_WEIGHT)
        )

    def pseudo_labels(self, labels: SoftLabels, others: int) -> PseudoLabels:
        """The labelled texts, repeated so that they count beside `others` pseudo-labels."""
        told = np.flatnonzero(~np.isnan(labels.presence))
        repeats = int(np.clip(_LABEL_SHARE * others / max(len(told), 1), 1, _MAX_REPEATS))
        return PseudoLabels(self.rows, labels).take(np.tile(told, repeats))
