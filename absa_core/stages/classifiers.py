"""Stages: the aspect and sentiment CNNs learn from the teachers, then from themselves."""

from pathlib import Path

from absa_core.config import ClassifierSettings, Schedule
from absa_core.stages.contract import Job, Report, part_of


def pretrain(
    job: Job, lessons: Path, settings: ClassifierSettings, schedule: Schedule, *, seed: int
) -> Report:
    import torch

    from absa_core.classifiers.cnn import SentenceCNN
    from absa_core.classifiers.training import distil
    from absa_core.networks.fitting import seeded
    from absa_core.teachers.lessons import TASKS, Lessons, read_vectors

    vectors, curves = torch.from_numpy(read_vectors(lessons)[1]).to(job.device), {}
    with seeded(seed, job.threads) as random:
        for done, task in enumerate(TASKS):
            taught = Lessons.read(lessons, task)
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
    lessons: Path,
    cnns: Path,
    settings: ClassifierSettings,
    schedule: Schedule,
    *,
    seed: int,
) -> Report:
    import torch

    from absa_core.classifiers import training
    from absa_core.classifiers.cnn import SentenceCNN
    from absa_core.networks.fitting import seeded
    from absa_core.teachers.lessons import TASKS, read_vectors
    from absa_core.text.corpus import Corpus

    vocabulary, array = read_vectors(lessons)
    vectors = torch.from_numpy(array).to(job.device)
    curves: dict[str, list[float]] = {}
    with seeded(seed, job.threads) as random:
        sample = Corpus.read(corpus).sample(schedule.max_epoch_examples, random)
        rows = vocabulary.merge(vocabulary.words(sample))
        for done, task in enumerate(TASKS, 1):
            cnn = SentenceCNN.read(cnns / f"{task}.safetensors", job.device)
            losses, changes = training.self_train(cnn, vectors, rows, settings, schedule, random)
            curves |= {f"{task}_loss": losses, f"{task}_label_changes": changes}
            cnn.write(job.out / f"{task}.safetensors")
            job.progress(done / 2)
    return Report(curves=curves)
