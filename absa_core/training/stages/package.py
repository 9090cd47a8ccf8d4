"""Stage: gather the students into one model folder, `model/`."""

import shutil
from dataclasses import asdict
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import Settings
from absa_core.records import POLARITIES, Seeds

TOPIC_WORDS = 1000
_PROFILE_SENTENCES = 10_000


def package(
    job: Job,
    /,
    corpus: Path,
    embedding: Path,
    pseudo_labels: Path,
    pretrained: Path,
    cnns: Path,
    tagger: Path,
    attention: Path,
    seeds: Seeds,
    settings: Settings,
    *,
    seed: int,
    **inputs: Path | None,
) -> Report:
    import numpy as np

    from absa_core.common.tensors import torch_threads
    from absa_core.inference.coattention_scorer import Students
    from absa_core.storage.columns import write_columns
    from absa_core.storage.model_folder import file_hash, write_manifest
    from absa_core.text.corpus import Corpus
    from absa_core.topics.embedding import Embedding

    folder = job.out / "model"
    folder.mkdir()
    networks = [file for stage in (cnns, tagger, attention) for file in stage.glob("*.safetensors")]
    for file in (pseudo_labels / "vocabulary.parquet", *networks):
        shutil.copyfile(file, folder / file.name)

    topics, aspects = Embedding.read(embedding), list(seeds.aspects)
    joint = [(aspect, polarity) for polarity in POLARITIES for aspect in aspects]
    words = [topics.nearest(topic, TOPIC_WORDS) for topic in topics.topics.stack()]
    write_columns(
        folder / "topics.parquet",
        name=[*aspects, *POLARITIES, *map("/".join, joint)],
        vector=topics.topics.stack(),
        words=["\n".join(row) for row in words],
    )
    top = dict(zip(joint, words[-len(joint) :], strict=True))

    # How the model sees its own corpus, for later runs to compare with.
    students = Students.read(folder)
    sample = Corpus.read(corpus).sample(_PROFILE_SENTENCES, np.random.default_rng(0))
    with torch_threads(job.threads):
        found = students.opinions(sample)
    mix = np.bincount(found.aspects.argmax(1), minlength=len(aspects)) / max(len(found.spans), 1)
    profile = {
        "unknown_word_rate": students.vocabulary.unknown_share(sample),
        "no_aspect_share": 1 - len(np.unique(found.spans.sentences)) / len(sample),
        "aspect_mix": dict(zip(aspects, mix.tolist(), strict=True)),
    }

    stages = {
        "tokenize": corpus,
        "embed": embedding,
        "teach": pseudo_labels,
        "pretrain": pretrained,
        "self-train": cnns,
        "targets": tagger,
        "co-attention": attention,
    }
    metrics: dict[str, float] = {}
    for stage, path in stages.items():
        report = Report.read(path)
        last = {name: curve[-1] for name, curve in report.curves.items() if curve}
        metrics |= {f"{stage}.{name}": value for name, value in (report.metrics | last).items()}
    facts = {
        "settings": asdict(settings),
        "seeds": {"aspects": dict(seeds.aspects), "sentiments": dict(seeds.sentiments)},
        "seed": seed,
        "inputs": {name: file_hash(path) for name, path in inputs.items() if path},
        "device": job.device,
        "metrics": metrics,
        "profile": profile,
        "topic_words": {a: {p: top[a, p][:10] for p in POLARITIES} for a in aspects},
    }
    write_manifest(folder, facts)
    return Report({"megabytes": sum(file.stat().st_size for file in folder.iterdir()) / 1e6})
