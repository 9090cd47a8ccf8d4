"""Stage: soft labels for the corpus's sentences, and the word vectors that the students use."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TeachSettings
from absa_core.records import POLARITIES, Seeds

# The pretrained teachers are very sure. Softer labels also teach which aspect came second.
_SOFTENING = 2


def teach(
    job: Job,
    corpus: Path,
    embedding: Path,
    encoding: Path | None,
    labels: Path | None,
    seeds: Seeds,
    settings: TeachSettings,
    joint: bool,
    *,
    seed: int,
) -> Report:
    import numpy as np

    from absa_core.common.soft_labels import SoftLabels
    from absa_core.readers.labels.labelled import read_labelled
    from absa_core.storage.columns import read_columns
    from absa_core.teaching import encoder_teachers, ensemble
    from absa_core.teaching.encoding import Encoding
    from absa_core.teaching.lexicon import build_lexicon
    from absa_core.teaching.pseudo_labels import TASKS, PseudoLabels
    from absa_core.teaching.salience import WordSalience
    from absa_core.teaching.teacher import Teacher, TeacherInput
    from absa_core.teaching.templates import fill_templates
    from absa_core.teaching.topic_teacher import TopicTeacher
    from absa_core.teaching.user_labels import LabelTeacher, as_soft_labels, corrected
    from absa_core.teaching.word_space import Space
    from absa_core.text.corpus import Corpus
    from absa_core.text.sentences import split
    from absa_core.text.tokens import words_of
    from absa_core.text.word_vectors import write_vectors
    from absa_core.topics.embedding import Embedding

    text, topics = Corpus.read(corpus), Embedding.read(embedding)
    encoded = Encoding.read(encoding) if encoding else None
    space = Space.of(topics, encoded, text)
    vocabulary, stored = space.vocabulary, space.for_students(settings.encoder_dimensions)
    vectors, words = stored.astype(np.float32), vocabulary.words(text)
    chosen = (
        encoded.chosen
        if encoded
        else np.random.default_rng(seed).permutation(len(text))[: settings.max_sentences]
    )
    ratings = read_columns(corpus / "ratings.parquet")["rating"][text.reviews]
    shown = TeacherInput(vocabulary.merge(words), text.reviews, ratings, chosen)

    teachers: list[Teacher] = [TopicTeacher(topics, settings, joint, weight=0.5)]
    if encoded:
        salience = WordSalience.of(space)
        teachers += [
            encoder_teachers.SentenceTeacher(encoded, space),
            encoder_teachers.WordTeacher(encoded, space, salience),
            encoder_teachers.SentimentModelTeacher(encoded),
            encoder_teachers.RatingTeacher(encoded),
        ]

    prior = settings.prior_weight * ensemble.aspect_prior(space.seeds, space.counts)
    neutral = (" ".join(words_of(word)) for word in seeds.sentiments.get("neutral", ()))
    lexicon = build_lexicon(space, vectors, words, prior, vocabulary.look_up(neutral))
    own = None
    if labels:
        texts = read_labelled(labels, part="teach").texts
        theirs = vocabulary.words(split([it.text for it in texts], whole=True))
        rarity = 1e-3 / (1e-3 + space.counts / space.counts.sum())
        told = as_soft_labels(texts, list(seeds.aspects))
        own = LabelTeacher(vocabulary.merge(theirs), *told, vectors, rarity)
        teachers.append(own)
        lexicon = corrected(lexicon, theirs, own.aspects)

    aspects, polarity = ensemble.mean_logits(teachers, shown)
    if encoded:
        prior = (prior + settings.prior_weight * salience.prior(space.counts)) / 2
        aspects = (
            encoder_teachers.discriminant_logits(aspects, prior, encoded) + prior
        ) / _SOFTENING
    else:
        aspects = aspects + prior
    about, sentiment = ensemble.pseudo_labels_from(
        shown.terms.take(chosen), words.take(chosen), aspects, polarity, lexicon
    )

    warnings = ensemble.rare_classes(about, list(seeds.aspects))
    warnings += ensemble.rare_classes(sentiment, POLARITIES)
    made, chances = fill_templates(
        len(chosen) // 16, vocabulary, lexicon, np.random.default_rng(seed)
    )
    sentiment = PseudoLabels.join(
        sentiment, PseudoLabels(vocabulary.merge(made.words), SoftLabels.from_three(chances))
    )
    if own:
        about = PseudoLabels.join(about, own.pseudo_labels(own.aspects, len(chosen)))
        sentiment = PseudoLabels.join(sentiment, own.pseudo_labels(own.sentiments, len(chosen)))

    metrics = {}
    for task, pseudo_labels in zip(TASKS, (about, sentiment), strict=True):
        pseudo_labels.write(job.out, task)
        metrics[f"{task}_lessons"] = float(len(pseudo_labels.rows))
    write_vectors(job.out, vocabulary, stored)
    lexicon.write(job.out / "lexicon.parquet")
    return Report(metrics, warnings=warnings)
