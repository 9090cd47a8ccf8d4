"""Lessons for the co-attention network from a fine-tuned transformer."""

import numpy as np
from torch import Tensor

from absa_core.common.arrays import Ints, ranges
from absa_core.common.soft_labels import SoftLabels
from absa_core.config import Settings
from absa_core.networks.tagger import Tagger
from absa_core.teaching.labelled_targets import LabelledTargets
from absa_core.teaching.remix import remixed
from absa_core.teaching.sampling import choose_sentences
from absa_core.teaching.target_examples import TargetExamples
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Mentions, Spans, runs
from absa_core.text.vocabulary import Vocabulary
from absa_core.training.tagger import fit_tagger
from absa_core.training.targets.transformer import TargetTeacher

_OWN_SHARE = 0.3


def distilled_examples(
    own: LabelledTargets,
    train: Ints,
    others: Corpus,
    vocabulary: Vocabulary,
    vectors: Tensor,
    settings: Settings,
    random: np.random.Generator,
) -> TargetExamples:
    """The labelled targets `train`, and more that the teacher labels: in `others`, or remixed."""
    reach, options = settings.attention.context_words, settings.target_teacher
    gold, spans = own.examples(vocabulary, reach).take(train), own.spans.take(train)
    teacher = TargetTeacher(options.model, options.trained_layers).to(vectors.device)
    teacher.fit(own.corpus, spans, gold.labels, settings.teacher_training, random)
    # The teacher's doubts soften the labels, so that a small network does not memorise them.
    pseudo_labels = TargetExamples(
        gold.mentions, (gold.labels + teacher.predict(own.corpus, spans)) / 2
    )
    if len(others):
        text, found = _tagged(own, others, vocabulary, vectors, settings, random)
    else:
        text, found = remixed(own.corpus, spans, options.transfer_tokens, random)
    if not len(found):
        return pseudo_labels
    mentions = Mentions.around(vocabulary.words(text), found, reach)
    taught = TargetExamples(mentions, teacher.predict(text, found))
    repeats = max(1, round(_OWN_SHARE * len(taught) / len(pseudo_labels)))
    return TargetExamples.join(taught, *[pseudo_labels] * repeats)


def _tagged(
    own: LabelledTargets,
    others: Corpus,
    vocabulary: Vocabulary,
    vectors: Tensor,
    settings: Settings,
    random: np.random.Generator,
) -> tuple[Corpus, Spans]:
    """A sample of `others`, and the targets that a tagger of the labelled ones finds in it."""
    tokens = settings.target_teacher.transfer_tokens
    words = vocabulary.words(own.corpus)
    tags = SoftLabels(np.ones((len(words.values), 1)), np.zeros(len(words.values)))
    tags.presence[ranges(own.spans.starts, own.spans.ends)] = 1
    tagger = Tagger(vectors.shape[1], 1, settings.tagger.width, settings.tagger.maps).to(
        vectors.device
    )
    fit_tagger(
        tagger, vectors, words, tags, settings.tagger.word_dropout, settings.tagger_training, random
    )

    unrated = np.full(others.reviews.max() + 1, np.nan)
    others = others.take(choose_sentences(others, unrated, 3 * tokens))
    words = vocabulary.words(others)
    found = runs(words, tagger.predict(vectors, words).presence > 0.4)
    paid = np.cumsum(words.lengths * (np.bincount(found.sentences, minlength=len(words)) > 0))
    return others, found.take(np.flatnonzero(paid[found.sentences] <= tokens))
