"""Stage: the CNN learns from the transformer student, on far more text than the teachers read."""

from dataclasses import replace
from functools import partial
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

    from absa_core.common.arrays import Floats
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
    common = teacher.subwords.whole_words() if rules.english else []
    vocabulary = distillation.vocabulary_of(text, rules, common, settings.words)
    leanings, turns = Leanings.read(sample), set(read_columns(student / TURNS_FILE)["word"])
    states = distillation.word_states(teacher, vocabulary, job.threads)
    states = distillation.with_leanings(states, leanings.of_words(vocabulary.terms))

    def taught(sentences: Corpus, start: float, end: float) -> Floats:
        progress = part_of(job.progress, start, end)
        logits = distillation.taught(teacher, sentences, job.threads, progress)
        return distillation.leaning(logits, sentences, leanings, settings.leanings, turns)

    def doubts_of(cnn: bytes, sentences: Corpus) -> Floats:
        words = vocabulary.words(sentences)
        return doubts(CnnRuntime(cnn).logits(words), words)

    with seeded(seed, job.threads) as random:
        fit = partial(distillation.fit, states, vocabulary, settings, job.device, random)
        seen, spare, unseen = distillation.transfer_set(text, rules, settings, random)
        logits = taught(seen, 0.1, 0.35 if len(spare) else 0.7)
        if len(spare) and (wanted := round((1 - settings.drawn_share) * settings.sentences)):
            brief = replace(schedule, epochs=min(schedule.epochs, settings.first_epochs))
            first, _ = fit(seen, logits, brief, part_of(job.progress, 0.35, 0.4))
            found = doubts_of(export_cnn(first), spare)
            rows = distillation.doubtful(found, spare.sentences.lengths, wanted, random)
            more = spare.take(rows).compact()
            seen, logits = Corpus.join([seen, more]), np.vstack([logits, taught(more, 0.4, 0.7)])
        network, losses = fit(seen, logits, schedule, part_of(job.progress, 0.7, 1))
    (job.out / CNN).write_bytes(cnn := export_cnn(network))
    write_columns(job.out / VOCABULARY, term=vocabulary.terms)
    lengths = unseen.sentences.lengths
    write_columns(job.out / DOUBTS_FILE, doubt=doubts_of(cnn, unseen), length=lengths)
    return Report({"sentences": len(seen), "words": len(vocabulary)}, {"loss": losses})
