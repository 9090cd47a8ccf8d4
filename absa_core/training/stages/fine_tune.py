"""Stage: the transformer student learns from the label table."""

import shutil
from dataclasses import replace
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import Schedule, StudentSettings
from absa_core.networks.checkpoints import Adapter
from absa_core.records import Seeds
from absa_core.storage.model_folder import TOKENIZER, TRANSFORMER
from absa_core.training.stages.combine import PRAISE_SHIFT
from absa_core.training.stages.judge import JUDGED_FILE, TOLD_FILE

TURNS_FILE = "turning-words.parquet"


def fine_tune(
    job: Job,
    labels: Path,
    seeds: Seeds,
    encoder: Adapter,
    settings: StudentSettings,
    schedule: Schedule,
    *,
    seed: int,
) -> Report:
    """Fine-tune the bi-encoder on the teachers' labels, and store it in int8 for ONNX Runtime."""
    import numpy as np
    import pandas as pd
    import pyarrow.parquet as pq
    from torch import Tensor

    from absa_core.common.arrays import Ints
    from absa_core.networks.export import export_transformer
    from absa_core.networks.primed import BiEncoder
    from absa_core.networks.students import TransformerStudent
    from absa_core.storage.columns import write_columns
    from absa_core.teaching.contrasts import Contrasts
    from absa_core.teaching.shortlist import repeated
    from absa_core.teaching.supervision import supervision
    from absa_core.teaching.table import LABELS_FILE
    from absa_core.teaching.turns import Turns
    from absa_core.text.rules import TextRules
    from absa_core.training.loop import epochs, seeded
    from absa_core.training.loss import opinion_loss

    rules = TextRules.read(labels)
    wanted = supervision(pq.read_table(labels / LABELS_FILE), list(seeds.aspects), rules.version)
    told, judged = (
        pd.Index(wanted.texts).isin(pq.read_table(labels / it)["sentence"].to_pylist())
        for it in (TOLD_FILE, JUDGED_FILE)
    )
    presence, worth = np.nan_to_num(wanted.presence[:, :-1]), settings.judged_weight**judged
    draws = min(settings.passes * len(wanted), schedule.max_epoch_examples) * schedule.epochs
    drawn = repeated(presence, worth, draws, settings.balance)
    passes = max(schedule.epochs, draws // len(wanted))
    extra = np.repeat(np.flatnonzero(told), (settings.label_repeats - 1) * passes)
    # The draws hold all the epochs, so that a sentence too dull for each is still seen once.
    rows, steps = np.append(drawn, extra), schedule.min_epoch_steps * schedule.epochs
    schedule = replace(schedule, epochs=1, min_epoch_steps=steps, max_epoch_examples=len(rows))
    turns = Turns.of(wanted)
    write_columns(job.out / TURNS_FILE, word=turns.words)
    wanted = turns.doubted(wanted, told | judged)
    contrasts = Contrasts.of(wanted, turns, settings.balance)
    with seeded(seed, job.threads) as random:
        primed = BiEncoder.read(str(encoder.file), job.device, str(encoder.base))
        student = TransformerStudent(primed, seeds.described(), settings)

        def loss_of(chosen: Ints) -> Tensor:
            pairs = int(settings.paired * len(chosen)) // 2
            batch = contrasts.joined(wanted, rows[chosen], pairs, settings.contrasts, random)
            return opinion_loss(student(batch.corpus.compact()), batch, settings.word_weight)

        losses = list(epochs(student, loss_of, len(rows), schedule, random, job.progress, clip=2.0))
        primed.transformer.shrink(settings.kept)
        student.favour_praise(Report.read(labels).metrics[PRAISE_SHIFT])
        (job.out / TRANSFORMER).write_bytes(export_transformer(student))
    shutil.copyfile(primed.folder / TOKENIZER, job.out / TOKENIZER)
    return Report(curves={"loss": losses})
