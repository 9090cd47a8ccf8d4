"""Stage: one table of labels from all the teachers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import CombineSettings
from absa_core.records import Seeds
from absa_core.training.stages.judge import JUDGED_FILE, TOLD_FILE
from absa_core.training.stages.sample import SENTENCES_FILE
from absa_core.training.stages.shortlist import ALL_FOLDER

PRAISE_SHIFT = "praise_shift"
TARGET_COUNTS = "listed_targets", "targets"
_RARE = 0.005


def combine(
    job: Job,
    shortlist: Path,
    judged: Path,
    embedding: Path,
    labelled: Path | None,
    extra: Sequence[Path],
    seeds: Seeds,
    settings: CombineSettings,
    sample: Path | None = None,
) -> Report:
    """Label tables in `extra`, and after them the user's labels, overrule and adapt the rest.

    `sample` gives the sentences' ratings, and the leanings of the corpus's words.
    """
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from absa_core.teaching.adaptation import adapted
    from absa_core.teaching.anchors import anchored
    from absa_core.teaching.calibration import target_counts
    from absa_core.teaching.combination import overruled, restated, weighted
    from absa_core.teaching.encoded import Encoded
    from absa_core.teaching.extension import extended
    from absa_core.teaching.leanings import Leanings
    from absa_core.teaching.ratings import praise_shift, rating_logits
    from absa_core.teaching.supervision import supervision
    from absa_core.teaching.table import LABELS, LABELS_FILE
    from absa_core.teaching.topic_teacher import topic_logits
    from absa_core.teaching.turns import Turns
    from absa_core.teaching.views import View
    from absa_core.text.rules import TextRules
    from absa_core.text.sentences import split
    from absa_core.topics.embedding import Embedding

    def others(table: pa.Table, known: pa.Table) -> pa.Table:
        return table.filter(~pc.field("sentence").isin(known["sentence"].combine_chunks()))

    names, rules = list(seeds.aspects), TextRules.read(shortlist)
    read, verdicts = Encoded.read(shortlist / ALL_FOLDER), pq.read_table(judged / JUDGED_FILE)
    tables = [pq.read_table(file).select(LABELS.names).cast(LABELS) for file in extra]
    if labelled:
        read = read.followed_by(Encoded.read(labelled))
        verdicts = pa.concat_tables(
            [verdicts, others(pq.read_table(labelled / JUDGED_FILE), verdicts)]
        )
        tables.append(pq.read_table(labelled / TOLD_FILE))
    told = LABELS.empty_table()
    for table in tables:
        told = pa.concat_tables([others(told, table), table])

    judge, encoder, truth = (View.of(it, read.texts, names) for it in (verdicts, read.labels, told))
    corpus = split(read.texts, whole=True, rules=rules.version)
    topics = topic_logits(Embedding.read(embedding), corpus, settings)
    each = judge.logits[:, :-1] * judge.read[:, None], encoder.logits[:, :-1], read.nearness, topics
    with_judge, without = (
        weighted(it, encoder, read.nearness, topics, settings)
        for it in (judge, replace(judge, read=np.zeros_like(judge.read)))
    )
    logits = extended(with_judge, without, judge.read, read.meanings)
    with_spans = pa.concat_tables([verdicts, others(read.labels, verdicts)])
    shift = 0.0
    if sample:
        drawn = pq.read_table(sample / SENTENCES_FILE)
        rows = pc.index_in(pa.array(read.texts, pa.string()), drawn["text"])
        told_by = rating_logits(drawn["rating"].take(rows).to_numpy(), logits)
        leaning = Leanings.read(sample).logits(corpus, logits)
        change = settings.ratings * told_by + settings.leanings * leaning
        if change.any():
            turns = Turns.of(supervision(with_spans, names, rules.version))
            change[corpus.holding(turns.words)] = 0
        logits.sentiments[:] += change[:, None]
        shift = praise_shift(drawn["weight"].take(rows).fill_null(1).to_numpy(), logits)
    logits = adapted(logits, np.dstack(each), read.joint_vectors, truth, settings)
    labels = restated(with_spans, read.texts, names, logits)
    labels = overruled(anchored(labels, read.texts, corpus, names, read.nearest), told)
    pq.write_table(verdicts, job.out / JUDGED_FILE)
    pq.write_table(labels, job.out / LABELS_FILE)
    pq.write_table(told, job.out / TOLD_FILE)
    rules.write(job.out)

    shares = (View.of(labels, read.texts, names).presence[:, :-1] > 0.5).mean(0)
    warnings = [
        f"Hardly any sentence ({share:.1%}) looks like {name!r}, so the model may never say it. "
        "Add such reviews, or describe the aspect with `about:`."
        for name, share in zip(names, shares, strict=True)
        if share < _RARE
    ]
    metrics = {"sentences": len(labels["sentence"].unique()), PRAISE_SHIFT: shift}
    metrics |= zip(TARGET_COUNTS, target_counts(read.labels), strict=True)
    return Report(metrics, warnings=warnings)
