"""Stage: the two encoders read the sample. They see no seed, so a seed edit does not redo it."""

from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.networks.checkpoints import Encoders
from absa_core.training.stages.sample import SENTENCES_FILE


def encode(job: Job, sample: Path, encoders: Encoders) -> Report:
    from absa_core.grouping.encoder import ENGLISH_ENCODER
    from absa_core.networks.checkpoints import fetch
    from absa_core.storage.columns import read_columns
    from absa_core.teaching.states import States
    from absa_core.text.rules import TextRules

    given, rules = read_columns(sample / SENTENCES_FILE), TextRules.read(sample)
    if rules.english and not encoders.primed.base:
        # A report groups its reasons with this one, and downloads nothing itself.
        fetch(ENGLISH_ENCODER)
    states = States.of(job, given["text"], given["language"], encoders, rules)
    states.write(job.out)
    rules.write(job.out)
    return Report({"sentences": len(states.texts)})
