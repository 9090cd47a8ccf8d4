"""Teachers that stand on a pretrained sentence encoder.

Sentence vectors carry far more than the seeds can point at. So each further source (the sentiment
model's logits on a few sentences, the reviews' ratings) is fitted by a linear probe, which both
spreads it to every encoded sentence and averages its noise away.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from absa_core.common.arrays import Floats, unit
from absa_core.common.linear import discriminant, ridge
from absa_core.teaching.encoding import Encoding
from absa_core.teaching.salience import WordSalience
from absa_core.teaching.teacher import TeacherInput, TeacherScores, mean_directions
from absa_core.teaching.word_space import Space
from absa_core.topics.seeds import ASPECT, SENTIMENT, seed_means

_ASPECT_SCALE, _POLARITY_SCALE = 3.0, 4.0
_MIN_RATED = 200


def _polarity(scores: Floats) -> Floats:
    return _POLARITY_SCALE * scores / max(float(scores.std()), 1e-9)


def _aspects(scores: Floats) -> Floats:
    return _ASPECT_SCALE * scores / max(float(scores.std(1).mean()), 1e-3)


def discriminant_logits(aspects: Floats, prior: Floats, encoding: Encoding) -> Floats:
    """Mix the panel's logits with those of a probe fitted to each aspect's clearest sentences."""
    logits = aspects + prior
    chosen = logits.argmax(1)
    if not 1 < len(np.unique(chosen)) == len(prior):
        return aspects
    lead = logits.max(1) - np.sort(logits, axis=1)[:, -2]
    least = np.array([np.quantile(lead[chosen == it], 0.6) for it in range(len(prior))])
    clear, sentences = lead >= least[chosen], encoding.sentences
    probed = discriminant(sentences[clear], chosen[clear], sentences, 3.0)
    return (2 * aspects + _aspects(probed - probed.mean(1, keepdims=True))) / 3


@dataclass(frozen=True, slots=True)
class SentenceTeacher:
    """Compares each sentence's vector with the seeds' vectors."""

    encoding: Encoding
    space: Space

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        seeds, sentences = self.space.seeds, self.encoding.sentences
        aspects = unit(seed_means(seeds, self.space.in_context, ASPECT))
        positive, negative = seed_means(seeds, self.space.encoded, SENTIMENT)
        about = unit(sentences - sentences.mean(0)) @ aspects.T
        return TeacherScores(_aspects(about), _polarity(sentences @ (positive - negative)))


@dataclass(frozen=True, slots=True)
class WordTeacher:
    """Compares a sentence's salience words with the seeds, and smooths that by a probe."""

    encoding: Encoding
    space: Space
    salience: WordSalience

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        salience, rows = self.salience, corpus.terms.take(corpus.chosen)
        weights = (salience.weights * salience.agreement(rows))[rows.values]
        logits = _aspects(mean_directions(rows, weights, self.space.meanings, salience.centres))
        chances, sentences = softmax(logits, axis=1), self.encoding.sentences
        sure = chances.max(1) >= np.median(chances.max(1))
        smooth = _aspects(ridge(sentences[sure], chances[sure], sentences, 30.0))
        return TeacherScores((logits + smooth) / 2, weight=2)


@dataclass(frozen=True, slots=True)
class SentimentModelTeacher:
    encoding: Encoding

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        sentences, logits = self.encoding.sentences, self.encoding.polarity
        read = ~np.isnan(logits)
        if not read.any():
            return TeacherScores()
        return TeacherScores(
            polarity=_polarity(ridge(sentences[read], logits[read], sentences, 1.5))
        )


@dataclass(frozen=True, slots=True)
class RatingTeacher:
    """Takes the upper part of the rating scale for praise, and the rest for complaint."""

    encoding: Encoding

    def __call__(self, corpus: TeacherInput) -> TeacherScores:
        sentences, ratings = self.encoding.sentences, corpus.ratings[corpus.chosen]
        rated = ~np.isnan(ratings)
        if rated.sum() < _MIN_RATED:
            return TeacherScores()
        lowest, highest = np.quantile(ratings[rated], [0.005, 0.995])
        signs = np.where(ratings[rated] > (lowest + highest) / 2, 1.0, -1.0)
        if min((signs > 0).sum(), (signs < 0).sum()) < _MIN_RATED / 4:
            return TeacherScores()
        return TeacherScores(polarity=_polarity(ridge(sentences[rated], signs, sentences, 1.5)))
