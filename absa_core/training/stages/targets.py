"""Stage: the tagger learns to find targets, from weak labels and from the user's spans."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import Schedule, TaggerSettings
from absa_core.records import Seeds


def targets(
    job: Job,
    corpus: Path,
    pseudo_labels: Path,
    cnns: Path,
    labelled: Path | None,
    seeds: Seeds,
    settings: TaggerSettings,
    schedule: Schedule,
    *,
    seed: int,
) -> Report:
    import torch

    from absa_core.common.arrays import Ragged
    from absa_core.common.soft_labels import SoftLabels
    from absa_core.networks.cnn import SentenceCNN
    from absa_core.networks.tagger import Tagger
    from absa_core.readers.labels.labelled import read_labelled
    from absa_core.teaching.labelled_targets import LabelledTargets
    from absa_core.teaching.lexicon import Lexicon
    from absa_core.teaching.weak_tags import labelled_tags, weak_tags
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules
    from absa_core.text.word_vectors import read_vectors
    from absa_core.training.loop import seeded
    from absa_core.training.tagger import fit_tagger

    vocabulary, array = read_vectors(pseudo_labels)
    vectors, lexicon = (
        torch.from_numpy(array).to(job.device),
        Lexicon.read(pseudo_labels / "lexicon.parquet"),
    )
    cnn = SentenceCNN.read(cnns / "aspect.safetensors", job.device)

    def tags_of(words: Ragged) -> SoftLabels:
        return weak_tags(words, vocabulary, lexicon, cnn.predict(vectors, vocabulary.merge(words)))

    with seeded(seed, job.threads) as random:
        size = schedule.max_epoch_examples * schedule.epochs
        words = vocabulary.words(Corpus.read(corpus).sample(size, random))
        tagger = Tagger(vectors.shape[1], len(seeds.aspects), settings.width, settings.maps).to(
            job.device
        )
        noise = settings.word_dropout
        curves = {
            "loss": fit_tagger(
                tagger, vectors, words, tags_of(words), noise, schedule, random, job.progress
            )
        }
        if labelled:
            given, rules = read_labelled(labelled, part="teach"), TextRules.read(corpus)
            own = LabelledTargets.of(given, labelled.name, rules.version)
            theirs = vocabulary.words(own.corpus)
            tags = labelled_tags(
                tags_of(theirs),
                own.spans,
                [label.aspect for label in own.labels],
                list(seeds.aspects),
            )
            # As many weak sentences again, so that a few labels do not wipe out the rest.
            kept = words.take(random.permutation(len(words))[: max(len(theirs), 1000)])
            tags = SoftLabels.join(tags, tags, tagger.predict(vectors, kept))
            curves["fine_tuning_loss"] = fit_tagger(
                tagger, vectors, Ragged.join([theirs, theirs, kept]), tags, noise, schedule, random
            )
    tagger.write(job.out / "tagger.safetensors")
    return Report(curves=curves)
