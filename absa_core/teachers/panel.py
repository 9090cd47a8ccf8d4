"""Combine the teachers' evidence into lessons."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax

from absa_core.arrays import Floats, Ints, Ragged, bounds_of
from absa_core.teachers.labels import SoftLabels
from absa_core.teachers.lessons import Lessons
from absa_core.teachers.lexicon import Lexicon
from absa_core.teachers.material import Material, Teacher
from absa_core.text import english
from absa_core.text.usage import ADJECTIVE
from absa_core.text.vocabulary import PADDING, Vocabulary
from absa_core.topics.seeds import ASPECT


def aspect_prior(seeds: Ints, counts: Ints) -> Floats:
    """Log shares of the aspects, judged by how often their seeds occur."""
    own = seeds[seeds[:, 1] == ASPECT]
    mentions = np.bincount(own[:, 2], counts[own[:, 0]]) + 1
    prior: Floats = np.log(mentions / mentions.sum())
    return prior


def consult(teachers: Sequence[Teacher], material: Material) -> tuple[Floats, Floats]:
    """The weighted mean of the teachers' aspect logits, and of their polarity logits."""
    views = [teacher(material) for teacher in teachers]
    aspects = [(view.aspects, view.weight) for view in views if view.aspects is not None]
    polarity = [(view.polarity, view.weight) for view in views if view.polarity is not None]
    return _mean(aspects), _mean(polarity)


def _mean(weighted: Sequence[tuple[Floats, float]]) -> Floats:
    mean: Floats = np.average(
        [logits for logits, _ in weighted], 0, [weight for _, weight in weighted]
    )
    return mean


def lessons_from(
    rows: Ragged, words: Ragged, aspects: Floats, polarity: Floats, lexicon: Lexicon
) -> tuple[Lessons, Lessons]:
    """`rows` and `words` are the same sentences with and without phrases."""
    about = words.reduce(np.maximum, lexicon.aspects.presence[words.values])
    opinion = words.reduce(np.maximum, lexicon.opinion[words.values])
    positive = expit(polarity)
    return (
        Lessons(rows, SoftLabels(softmax(aspects, axis=1), about)),
        Lessons(rows, SoftLabels(np.stack([positive, 1 - positive], 1), opinion)),
    )


def negations(lessons: Lessons, vocabulary: Vocabulary, lexicon: Lexicon) -> Lessons:
    """Short, plain praise with "not" put in: "it was tasty" gives "it was not tasty", negative."""
    rows, labels = lessons.rows, lessons.labels
    before = rows.shifted(-1, PADDING)
    judges = (lexicon.usage[:, ADJECTIVE] > 0.5) & (lexicon.opinion > 0.5)
    says = judges | vocabulary.among(english.INTENSIFIERS)
    spots = vocabulary.among(english.COPULAS)[before] & says[rows.values]
    turns = vocabulary.among(english.NEGATORS | english.CONJUNCTIONS | {","})[rows.values]
    plain = (rows.reduce(np.add, spots.astype(int)) == 1) & ~rows.reduce(np.logical_or, turns)
    plain &= (rows.lengths <= 10) & (labels.classes[:, 0] > 0.9) & ("not" in vocabulary.numbers)
    chosen = np.flatnonzero(plain)
    praise = rows.take(chosen)
    values = np.insert(
        praise.values, np.flatnonzero(spots[rows.positions(chosen)]), vocabulary.look_up(["not"])
    )
    flipped = SoftLabels(labels.classes[chosen, ::-1], np.ones(len(chosen)))
    return Lessons(Ragged(values, bounds_of(praise.lengths + 1)), flipped)
