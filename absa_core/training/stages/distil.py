"""Stage: the CNN learns from the transformer student, on far more text than the teachers read."""

from pathlib import Path

from absa_core.common.progress import part_of
from absa_core.common.stage import Job, Report
from absa_core.config import CnnSettings, Schedule
from absa_core.storage.model_folder import CNN, TOKENIZER, TRANSFORMER, VOCABULARY
from absa_core.training.stages.fine_tune import TURNS_FILE

DOUBTS_FILE = "doubts.parquet"


def distil(
    job: Job,
    corpus: Path,
    sample: Path,
    student: Path,
    settings: CnnSettings,
    schedule: Schedule,
    *,
    seed: int,
) -> Report:
    """Also measures how unsure the CNN is of sentences that it has not seen."""
    import numpy as np

    from absa_core.inference.runtime import CnnRuntime, TransformerRuntime, doubts
    from absa_core.networks.export import export_cnn
    from absa_core.storage.columns import read_columns, write_columns
    from absa_core.teaching.leanings import Leanings
    from absa_core.text.corpus import Corpus
    from absa_core.text.rules import TextRules
    from absa_core.training import distillation
    from absa_core.training.loop import seeded

    text, rules = Corpus.read(corpus), TextRules.read(corpus)
    teacher = TransformerRuntime(
        (student / TRANSFORMER).read_bytes(), (student / TOKENIZER).read_bytes()
    )
    with seeded(seed, job.threads) as random:
        seen, unseen = distillation.transfer_set(text, rules, settings.sentences, random)
        common = teacher.subwords.whole_words() if rules.english else []
        vocabulary = distillation.vocabulary_of(text, rules, common, settings.words)
        states = distillation.word_states(teacher, vocabulary, job.threads)
        logits = distillation.taught(teacher, seen, job.threads, part_of(job.progress, 0.1, 0.7))
        leanings = Leanings.read(sample)
        states = distillation.with_leanings(states, leanings.of_words(vocabulary.terms))
        turns = set(read_columns(student / TURNS_FILE)["word"])
        logits = distillation.leaning(logits, seen, leanings, settings.leanings, turns)
        network, losses = distillation.fit(
            states, vocabulary, seen, logits, settings, schedule, job.device, random,
            part_of(job.progress, 0.7, 1),
        )  # fmt: skip
        (job.out / CNN).write_bytes(export_cnn(network))
    write_columns(job.out / VOCABULARY, term=vocabulary.terms)
    words = vocabulary.words(unseen)
    found = doubts(CnnRuntime((job.out / CNN).read_bytes()).logits(words), words)
    write_columns(job.out / DOUBTS_FILE, doubt=np.asarray(found))
    return Report({"sentences": len(seen), "words": len(vocabulary)}, {"loss": losses})
