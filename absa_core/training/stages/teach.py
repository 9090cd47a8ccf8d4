"""Stage: JASen's soft labels for the corpus's sentences, and the papers' word vectors."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TeachSettings
from absa_core.records import POLARITIES, Seeds


def teach(
    job: Job,
    corpus: Path,
    embedding: Path,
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
    from absa_core.teaching import ensemble
    from absa_core.teaching.lexicon import build_lexicon
    from absa_core.teaching.pseudo_labels import TASKS, PseudoLabels
    from absa_core.teaching.teacher import Teacher, TeacherInput
    from absa_core.teaching.templates import fill_templates
    from absa_core.teaching.topic_teacher import TopicTeacher
    from absa_core.teaching.user_labels import LabelTeacher, as_soft_labels, corrected, swayed
    from absa_core.teaching.word_vectors import student_vectors
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules
    from absa_core.text.sentences import split
    from absa_core.text.tokens import words_of
    from absa_core.text.word_vectors import write_vectors
    from absa_core.topics.embedding import Embedding

    text, topics = Corpus.read(corpus), Embedding.read(embedding)
    vocabulary, stored, rules = topics.vocabulary, student_vectors(topics), TextRules.read(corpus)
    vectors, words = stored.astype(np.float32), vocabulary.words(text)
    chosen = np.random.default_rng(seed).permutation(len(text))[: settings.max_sentences]
    shown = TeacherInput(vocabulary.merge(words), text.reviews, chosen)

    teachers: list[Teacher] = [TopicTeacher(topics, settings, joint, weight=0.5)]
    prior = settings.prior_weight * ensemble.aspect_prior(topics.seeds, topics.counts)
    neutral = (
        " ".join(words_of(word, rules.version)) for word in seeds.sentiments.get("neutral", ())
    )
    lexicon = seeded = build_lexicon(topics, vectors, words, prior, vocabulary.look_up(neutral))
    own = None
    if labels:
        texts = read_labelled(labels, part="teach").texts
        theirs = vocabulary.words(split([it.text for it in texts], whole=True, rules=rules.version))
        rarity = 1e-3 / (1e-3 + topics.counts / topics.counts.sum())
        told = as_soft_labels(texts, list(seeds.aspects))
        own = LabelTeacher(vocabulary.merge(theirs), *told, vectors, rarity)
        teachers.append(own)
        lexicon = corrected(lexicon, theirs, own.aspects)

    aspects, polarity = ensemble.mean_logits(teachers, shown)
    aspects, picked = aspects + prior, words.take(chosen)
    if own:
        aspects = swayed(aspects, picked, seeded, lexicon)
    about, sentiment = ensemble.pseudo_labels_from(
        shown.terms.take(chosen), picked, aspects, polarity, lexicon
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
        metrics[f"{task}_labels"] = float(len(pseudo_labels.rows))
    write_vectors(job.out, vocabulary, stored)
    lexicon.write(job.out / "lexicon.parquet")
    return Report(metrics, warnings=warnings)
