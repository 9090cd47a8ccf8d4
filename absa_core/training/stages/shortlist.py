"""Stage: the encoders label the sample, and choose the sentences that the judge reads."""

import json
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.config import TeacherSettings
from absa_core.networks.checkpoints import Encoders
from absa_core.records import Seeds

SPARE_SEEDS_FILE = "spare-seeds.json"
ALL_FOLDER = "all"
"""The whole sample, of which the stage's own folder holds the judge's part."""


def shortlist(
    job: Job, encoded: Path, seeds: Seeds, encoders: Encoders, settings: TeacherSettings
) -> Report:
    from absa_core.teaching.encoded import read_by_encoders
    from absa_core.teaching.shortlist import for_judge, spare_seeds
    from absa_core.teaching.states import States
    from absa_core.teaching.views import View
    from absa_core.text.rules import TextRules

    rules = TextRules.read(encoded)
    states = States.read(encoded, rules)
    read = read_by_encoders(job, states, seeds, encoders)
    sentiments = View.of(read.labels, read.texts, list(seeds.aspects)).sentiments[:, :-1]
    lengths = states.corpus.sentences.lengths
    kept = read.take(for_judge(read.presence, sentiments, lengths, settings))
    kept.write(job.out)
    (job.out / ALL_FOLDER).mkdir()
    read.write(job.out / ALL_FOLDER)
    rules.write(job.out)
    spare = spare_seeds(read.labels, list(seeds.aspects), rules.version)
    (job.out / SPARE_SEEDS_FILE).write_text(json.dumps(spare), encoding="utf-8")
    return Report({"sentences": len(kept.texts)})
