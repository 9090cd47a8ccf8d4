"""Stage: soft labels for the corpus's sentences, and the word vectors that the students use."""

from pathlib import Path

from absa_core.config import TeachSettings
from absa_core.records import POLARITIES, Seeds
from absa_core.stages.contract import Job, Report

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

    from absa_core.readers.labelled import read_labelled
    from absa_core.storage.columns import read_columns
    from absa_core.teachers import encoder, panel
    from absa_core.teachers.encoding import Encoding
    from absa_core.teachers.frames import framed
    from absa_core.teachers.labels import SoftLabels
    from absa_core.teachers.lessons import TASKS, Lessons, write_vectors
    from absa_core.teachers.lexicon import build_lexicon
    from absa_core.teachers.material import Material, Teacher
    from absa_core.teachers.own_labels import LabelTeacher, as_soft_labels, corrected
    from absa_core.teachers.space import Space
    from absa_core.teachers.telling import TellingWords
    from absa_core.teachers.topics import TopicTeacher
    from absa_core.text.corpus import Corpus
    from absa_core.text.sentences import split
    from absa_core.text.tokens import words_of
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
    material = Material(vocabulary.merge(words), text.reviews, ratings, chosen)

    teachers: list[Teacher] = [TopicTeacher(topics, settings, joint, weight=0.5)]
    if encoded:
        telling = TellingWords.of(space)
        teachers += [
            encoder.SentenceTeacher(encoded, space),
            encoder.WordTeacher(encoded, space, telling),
            encoder.SentimentModelTeacher(encoded),
            encoder.RatingTeacher(encoded),
        ]

    prior = settings.prior_weight * panel.aspect_prior(space.seeds, space.counts)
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

    aspects, polarity = panel.consult(teachers, material)
    if encoded:
        prior = (prior + settings.prior_weight * telling.prior(space.counts)) / 2
        aspects = (encoder.second_opinion(aspects, prior, encoded) + prior) / _SOFTENING
    else:
        aspects = aspects + prior
    about, feeling = panel.lessons_from(
        material.terms.take(chosen), words.take(chosen), aspects, polarity, lexicon
    )

    warnings = panel.rare_classes(about, list(seeds.aspects))
    warnings += panel.rare_classes(feeling, POLARITIES)
    made, chances = framed(len(chosen) // 16, vocabulary, lexicon, np.random.default_rng(seed))
    feeling = Lessons.join(
        feeling, Lessons(vocabulary.merge(made.words), SoftLabels.from_three(chances))
    )
    if own:
        about = Lessons.join(about, own.lessons(own.aspects, len(chosen)))
        feeling = Lessons.join(feeling, own.lessons(own.sentiments, len(chosen)))

    metrics = {}
    for task, lessons in zip(TASKS, (about, feeling), strict=True):
        lessons.write(job.out, task)
        metrics[f"{task}_lessons"] = float(len(lessons.rows))
    write_vectors(job.out, vocabulary, stored)
    lexicon.write(job.out / "lexicon.parquet")
    return Report(metrics, warnings=warnings)
