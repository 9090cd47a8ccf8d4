"""Stages: the aspect and sentiment CNNs learn from the teachers, then from themselves."""

from pathlib import Path

from absa_core.common.progress import part_of
from absa_core.common.stage import Job, Report
from absa_core.config import ClassifierSettings, Schedule


def pretrain(
    job: Job, pseudo_labels: Path, settings: ClassifierSettings, schedule: Schedule, *, seed: int
) -> Report:
    import torch

    from absa_core.networks.cnn import SentenceCNN
    from absa_core.teaching.pseudo_labels import TASKS, PseudoLabels
    from absa_core.text.word_vectors import read_vectors
    from absa_core.training.classifiers import distil
    from absa_core.training.loop import seeded

    vectors, curves = torch.from_numpy(read_vectors(pseudo_labels)[1]).to(job.device), {}
    with seeded(seed, job.threads) as random:
        for done, task in enumerate(TASKS):
            taught = PseudoLabels.read(pseudo_labels, task)
            classes = taught.labels.classes.shape[1]
            cnn = SentenceCNN(vectors.shape[1], classes, settings.widths, settings.maps).to(
                job.device
            )
            progress = part_of(job.progress, done / 2, (done + 1) / 2)
            curves[f"{task}_loss"] = distil(
                cnn, vectors, taught.rows, taught.labels, settings, schedule, random, progress
            )
            cnn.write(job.out / f"{task}.safetensors")
    return Report(curves=curves)


def self_train(
    job: Job,
    corpus: Path,
    pseudo_labels: Path,
    cnns: Path,
    settings: ClassifierSettings,
    schedule: Schedule,
    *,
    seed: int,
) -> Report:
    import torch

    from absa_core.networks.cnn import SentenceCNN
    from absa_core.teaching.pseudo_labels import TASKS
    from absa_core.text.corpus import Corpus
    from absa_core.text.word_vectors import read_vectors
    from absa_core.training import classifiers
    from absa_core.training.loop import seeded

    vocabulary, array = read_vectors(pseudo_labels)
    vectors = torch.from_numpy(array).to(job.device)
    curves: dict[str, list[float]] = {}
    with seeded(seed, job.threads) as random:
        sample = Corpus.read(corpus).sample(schedule.max_epoch_examples, random)
        rows = vocabulary.merge(vocabulary.words(sample))
        for done, task in enumerate(TASKS, 1):
            cnn = SentenceCNN.read(cnns / f"{task}.safetensors", job.device)
            losses, changes = classifiers.self_train(cnn, vectors, rows, settings, schedule, random)
            curves |= {f"{task}_loss": losses, f"{task}_label_changes": changes}
            cnn.write(job.out / f"{task}.safetensors")
            job.progress(done / 2)
    return Report(curves=curves)
