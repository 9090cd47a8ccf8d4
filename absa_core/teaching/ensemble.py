"""Combine the teachers' scores into soft labels, for the papers' networks."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax

from absa_core.common.arrays import Floats, Ints, Ragged
from absa_core.common.soft_labels import SoftLabels
from absa_core.teaching.lexicon import Lexicon
from absa_core.teaching.pseudo_labels import PseudoLabels
from absa_core.teaching.teacher import Teacher, TeacherInput
from absa_core.topics.seeds import ASPECT

_RARE = 0.005


def aspect_prior(seeds: Ints, counts: Ints) -> Floats:
    """Log shares of the aspects, judged by how often their seeds occur."""
    own = seeds[seeds[:, 1] == ASPECT]
    mentions = np.bincount(own[:, 2], counts[own[:, 0]]) + 1
    prior: Floats = np.log(mentions / mentions.sum())
    return prior


def mean_logits(teachers: Sequence[Teacher], corpus: TeacherInput) -> tuple[Floats, Floats]:
    """The weighted mean of the teachers' aspect logits, and of their polarity logits."""
    views = [teacher(corpus) for teacher in teachers]
    aspects = [(view.aspects, view.weight) for view in views if view.aspects is not None]
    polarity = [(view.polarity, view.weight) for view in views if view.polarity is not None]
    return _mean(aspects), _mean(polarity)


def _mean(weighted: Sequence[tuple[Floats, float]]) -> Floats:
    mean: Floats = np.average(
        [logits for logits, _ in weighted], 0, [weight for _, weight in weighted]
    )
    return mean


def pseudo_labels_from(
    rows: Ragged, words: Ragged, aspects: Floats, polarity: Floats, lexicon: Lexicon
) -> tuple[PseudoLabels, PseudoLabels]:
    """`rows` and `words` are the same sentences with and without phrases."""
    about = words.reduce(np.maximum, lexicon.aspects.presence[words.values])
    # A sentence is neutral when it has no opinion word and the teachers are lukewarm about it.
    doubt = np.exp(words.reduce(np.add, np.log1p(-0.999 * lexicon.opinion[words.values])))
    opinion = 1 - doubt * expit(4 - 4 * np.abs(polarity) / max(float(polarity.std()), 1e-6))
    positive = expit(polarity)
    return (
        PseudoLabels(rows, SoftLabels(softmax(aspects, axis=1), about)),
        PseudoLabels(rows, SoftLabels(np.stack([positive, 1 - positive], 1), opinion)),
    )


def rare_classes(pseudo_labels: PseudoLabels, names: Sequence[str]) -> list[str]:
    """A warning for each class that hardly any sentence has."""
    counts = np.bincount(pseudo_labels.labels.classes.argmax(1), minlength=len(names))
    return [
        f"Hardly any sentence ({share:.1%}) looks like {name!r}, so the model may never say it. "
        "Add such reviews, or seeds that your reviewers use."
        for name, share in zip(names, counts / counts.sum(), strict=True)
        if share < _RARE
    ]
