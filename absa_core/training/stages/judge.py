"""Stages: the judge reads the shortlisted sentences, and all teachers read the user's labels."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from absa_core.common.progress import part_of
from absa_core.common.stage import Job, Report
from absa_core.config import TeacherSettings, resolve_runtime
from absa_core.networks.checkpoints import Adapter, Encoders
from absa_core.records import Aspect, Seeds

if TYPE_CHECKING:
    from absa_core.common.arrays import Flags
    from absa_core.networks.primed import Judge

JUDGED_FILE, TOLD_FILE = "judge-labels.parquet", "user-labels.parquet"
_SHARD_SENTENCES = 200


def judge(
    job: Job, shortlist: Path, seeds: Seeds, adapter: Adapter | None, settings: TeacherSettings
) -> Report:
    """A cross-encoder reads each sentence once for each aspect that it may be about."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    from absa_core.teaching.encoded import Encoded
    from absa_core.teaching.shortlist import asked_about
    from absa_core.teaching.table import LABELS
    from absa_core.text.rules import TextRules

    given, rules = Encoded.read(shortlist), TextRules.read(shortlist)
    codes = settings.judge_languages.replace(",", " ").split()
    readable = [bool(adapter) and (rules.english or it in codes) for it in given.languages]
    given = given.take(np.flatnonzero(readable))
    asked, aspects = asked_about(given.presence, settings), seeds.described()
    with tempfile.TemporaryDirectory(dir=job.out) as scratch:
        parts = [slice(at, at + _SHARD_SENTENCES) for at in range(0, len(asked), _SHARD_SENTENCES)]
        files = [Path(scratch) / f"{part.start}.parquet" for part in parts]
        shards = [
            (
                given.texts[part],
                asked[part],
                aspects,
                adapter,
                rules.version,
                job.threads,
                job.device,
                file,
            )
            for part, file in zip(parts, files, strict=True)
        ]
        try:
            for done, _ in enumerate(job.spread(judge_shard, shards), 1):
                job.progress(done / len(shards))
        finally:
            _loaded.cache_clear()
        table = pa.concat_tables([LABELS.empty_table(), *map(pq.read_table, files)])
    pq.write_table(table, job.out / JUDGED_FILE)
    return Report({"sentences": len(asked), "pairs": int(asked.sum())})


def judge_shard(
    texts: Sequence[str],
    asked: "Flags",
    aspects: Sequence[Aspect],
    adapter: Adapter,
    rules: int,
    threads: int,
    device: str,
    out: Path,
) -> None:
    import pyarrow.parquet as pq

    from absa_core.common.tensors import torch_threads
    from absa_core.storage.atomic import atomic_file
    from absa_core.teaching.primed_teachers import as_labels, judge_logits
    from absa_core.text.sentences import split

    # A worker may lack the GPU that the caller has.
    _, device = resolve_runtime(threads, "auto" if device == "cuda" else device)
    corpus = split(texts, whole=True, rules=rules)
    with torch_threads(threads), atomic_file(out) as file:
        logits = judge_logits(_loaded(adapter, device), texts, corpus, aspects, asked)
        pq.write_table(as_labels(logits, texts, corpus, aspects), file)


@lru_cache(maxsize=1)
def _loaded(adapter: Adapter, device: str) -> "Judge":
    from absa_core.networks.primed import Judge

    network = Judge.read(str(adapter.file), device, str(adapter.base))
    network.transformer.for_reading()
    return network


def read_labels(
    job: Job,
    files: Sequence[Path],
    sample: Path,
    seeds: Seeds,
    encoders: Encoders,
    adapter: Adapter | None,
    settings: TeacherSettings,
    tables: Sequence[Path] = (),
) -> Report:
    """The teachers read the sentences that the user labelled, to show where they go wrong.

    Where there is room, they also read those of other teachers' `tables`.
    """
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    from absa_core.readers.labels.labelled import read_labelled
    from absa_core.teaching.encoded import read_by_encoders
    from absa_core.teaching.labelled import as_table
    from absa_core.teaching.states import States
    from absa_core.teaching.table import LABELS
    from absa_core.text.language import detect
    from absa_core.text.rules import TextRules
    from absa_core.text.sentences import split

    names, rules = list(seeds.aspects), TextRules.read(sample)
    given = (as_table(read_labelled(it, part="teach"), names) for it in files)
    told = pa.concat_tables([LABELS.empty_table(), *given])
    pq.write_table(told, job.out / TOLD_FILE)
    texts = told["sentence"].unique()
    count, order = len(texts), np.random.default_rng(0).permutation(len(texts))
    others = [text for it in tables for text in pq.read_table(it)["sentence"].to_pylist()]
    np.random.default_rng(0).shuffle(others)
    texts = list(dict.fromkeys(texts.take(order).to_pylist() + others))[
        : settings.labelled_sentences
    ]
    languages = detect(texts, split(texts, whole=True, rules=rules.version), rules.languages)
    first, second = (
        replace(job, progress=part_of(job.progress, *it)) for it in ((0, 0.2), (0.2, 1))
    )
    states = States.of(first, texts, languages, encoders, rules)
    read_by_encoders(job, states, seeds, encoders).write(job.out)
    rules.write(job.out)
    judge(second, job.out, seeds, adapter, settings)
    return Report({"sentences": count})
