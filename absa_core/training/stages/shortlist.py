"""Stage: the encoders label the sample, and choose the sentences that the judge reads."""

import json
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TeacherSettings
from absa_core.networks.checkpoints import Encoders
from absa_core.records import Seeds
from absa_core.training.stages.sample import SENTENCES_FILE

SPARE_SEEDS_FILE = "spare-seeds.json"
ALL_FOLDER = "all"
"""The whole sample, of which the stage's own folder holds the judge's part."""


def shortlist(
    job: Job, sample: Path, seeds: Seeds, encoders: Encoders, settings: TeacherSettings
) -> Report:
    from absa_core.grouping.encoder import ENGLISH_ENCODER
    from absa_core.networks.checkpoints import fetch
    from absa_core.storage.columns import read_columns
    from absa_core.teaching.encoded import read_by_encoders
    from absa_core.teaching.shortlist import for_judge, spare_seeds
    from absa_core.teaching.views import View
    from absa_core.text.rules import TextRules
    from absa_core.text.sentences import split

    given, rules = read_columns(sample / SENTENCES_FILE), TextRules.read(sample)
    if rules.english and not encoders.primed.base:
        # A report groups its reasons with this one, and downloads nothing itself.
        fetch(ENGLISH_ENCODER)
    read = read_by_encoders(job, given["text"], given["language"], seeds, encoders, rules)
    sentiments = View.of(read.labels, read.texts, list(seeds.aspects)).sentiments[:, :-1]
    lengths = split(read.texts, whole=True, rules=rules.version).sentences.lengths
    kept = read.take(for_judge(read.presence, sentiments, lengths, settings))
    kept.write(job.out)
    (job.out / ALL_FOLDER).mkdir()
    read.write(job.out / ALL_FOLDER)
    rules.write(job.out)
    spare = spare_seeds(read.labels, list(seeds.aspects), rules.version)
    (job.out / SPARE_SEEDS_FILE).write_text(json.dumps(spare), encoding="utf-8")
    return Report({"sentences": len(kept.texts)})
