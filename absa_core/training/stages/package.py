"""Stage: gather the students into one model folder, `model/`."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa_core.common.stage import Job, Report
from absa_core.config import Settings
from absa_core.records import POLARITIES, Seeds
from absa_core.storage import model_folder
from absa_core.text.rules import TextRules
from absa_core.training.stages.combine import TARGET_COUNTS
from absa_core.training.stages.distil import DOUBTS_FILE
from absa_core.training.stages.judge import JUDGED_FILE, TOLD_FILE

if TYPE_CHECKING:
    from absa_core.inference.scorer import Scorer
    from absa_core.text.corpus import Corpus

TOPIC_WORDS = 1000
_PROFILE_SENTENCES = 2000


def package(
    job: Job,
    stages: Mapping[str, Path],
    seeds: Seeds,
    settings: Settings,
    transformer_share: float,
    *,
    seed: int,
    inputs: Mapping[str, Path | None],
) -> Report:
    """`stages` are the folders of the earlier stages by name, in order."""
    import numpy as np

    from absa_core.inference.scorer import open_scorer
    from absa_core.storage.columns import write_columns
    from absa_core.text.corpus import Corpus
    from absa_core.training.distillation import vocabulary_of

    folder, corpus = job.out / "model", Corpus.read(stages["tokenize"])
    folder.mkdir()
    rules = TextRules.read(stages["tokenize"])
    spared = () if transformer_share else (model_folder.TRANSFORMER, model_folder.TOKENIZER)
    for stage in stages.values():
        for name in set(model_folder.FILES) - {model_folder.TOPICS, *spared}:
            if (stage / name).is_file():
                shutil.copyfile(stage / name, folder / name)
    if not (folder / model_folder.VOCABULARY).exists():
        vocabulary = vocabulary_of(corpus, rules, (), settings.cnn.words)
        write_columns(folder / model_folder.VOCABULARY, term=vocabulary.terms)

    facts: dict[str, Any] = {
        "settings": asdict(settings),
        "seeds": {name: dict(given) for name, given in asdict(seeds).items() if given},
        "text": asdict(rules),
        "max_doubt": _max_doubt(stages, transformer_share, settings),
        "seed": seed,
        "inputs": {name: model_folder.file_hash(path) for name, path in inputs.items() if path},
        "device": job.device,
        "metrics": _metrics(stages),
        "topic_words": _write_topics(stages["embed"], list(seeds.aspects), folder),
    }
    if "combine" in stages:
        facts["aspect_shifts"] = _shifts(stages["combine"], list(seeds.aspects), settings)
        _add_hints(folder / model_folder.VOCABULARY, stages, settings)
    scorer = open_scorer(folder, {it.name: it.read_bytes() for it in folder.iterdir()}, facts)
    sample = corpus.sample(_PROFILE_SENTENCES, np.random.default_rng(0))
    model_folder.write_manifest(
        folder, facts | {"profile": _profile(scorer, sample, list(seeds.aspects))}
    )
    return Report({"megabytes": sum(file.stat().st_size for file in folder.iterdir()) / 1e6})


def _max_doubt(stages: Mapping[str, Path], share: float, settings: Settings) -> float:
    """That which `share` of the held-out sentences exceed."""
    import numpy as np

    from absa_core.inference.runtime import by_word
    from absa_core.storage.columns import read_columns

    if "distil" not in stages:
        return 0.0
    given = read_columns(stages["distil"] / DOUBTS_FILE)
    doubts = given["doubt"]
    if settings.decode.doubt_by_word:
        doubts = by_word(doubts, given["length"])
    return float(np.quantile(doubts, 1 - share))


def _shifts(combined: Path, aspects: list[str], settings: Settings) -> list[float]:
    import pyarrow.parquet as pq

    from absa_core.teaching.calibration import aspect_shifts, lift
    from absa_core.teaching.table import LABELS_FILE

    labels, judged, told = (
        pq.read_table(combined / it) for it in (LABELS_FILE, JUDGED_FILE, TOLD_FILE)
    )
    count = len(told["sentence"].unique())
    listed, named = (Report.read(combined).metrics[it] for it in TARGET_COUNTS)
    shifts = aspect_shifts(labels, judged, count, aspects, settings.calibration, (listed, named))
    return list(map(float, shifts + lift(judged, told, aspects, settings.calibration)))


def _add_hints(vocabulary: Path, stages: Mapping[str, Path], settings: Settings) -> None:
    import pyarrow.parquet as pq

    from absa_core.inference.hints import HINT_COLUMN
    from absa_core.storage.columns import read_columns, write_columns
    from absa_core.teaching.topic_teacher import word_hints
    from absa_core.topics.embedding import Embedding

    if settings.combine.hints and not pq.read_metadata(stages["combine"] / TOLD_FILE).num_rows:
        terms = read_columns(vocabulary)["term"].tolist()
        table = word_hints(Embedding.read(stages["embed"]), terms, settings.combine)
        write_columns(vocabulary, term=terms, **{HINT_COLUMN: table})


def _metrics(stages: Mapping[str, Path]) -> dict[str, float]:
    metrics: dict[str, float] = {}
    for stage, path in stages.items():
        report = Report.read(path)
        last = {name: curve[-1] for name, curve in report.curves.items() if curve}
        metrics |= {f"{stage}.{name}": value for name, value in (report.metrics | last).items()}
    return metrics


def _write_topics(embedding: Path, aspects: list[str], folder: Path) -> dict[str, Any]:
    """Returns the ten nearest words of each joint topic."""
    from absa_core.storage.columns import write_columns
    from absa_core.topics.embedding import Embedding

    topics = Embedding.read(embedding)
    joint = [(aspect, polarity) for polarity in POLARITIES for aspect in aspects]
    words = [topics.nearest(topic, TOPIC_WORDS) for topic in topics.topics.stack()]
    write_columns(
        folder / model_folder.TOPICS,
        name=[*aspects, *POLARITIES, *map("/".join, joint)],
        vector=topics.topics.stack(),
        words=["\n".join(row) for row in words],
    )
    top = dict(zip(joint, words[-len(joint) :], strict=True))
    return {aspect: {it: top[aspect, it][:10] for it in POLARITIES} for aspect in aspects}


def _profile(scorer: "Scorer", sample: "Corpus", aspects: list[str]) -> dict[str, Any]:
    """How the model sees its own corpus, for later runs to compare with."""
    import numpy as np

    with scorer.one_thread():
        found = scorer.opinions(sample)
    found = found.take(found.aspects < len(aspects))
    mix = np.bincount(found.aspects, minlength=len(aspects)) / max(len(found), 1)
    return {
        "unknown_word_rate": scorer.vocabulary.unknown_share(sample),
        "no_aspect_share": 1 - len(np.unique(found.sentences)) / len(sample),
        "aspect_mix": dict(zip(aspects, mix.tolist(), strict=True)),
    }
