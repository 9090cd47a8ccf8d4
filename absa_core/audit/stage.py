"""The stage that adds the kept corrections to a user's other labels."""

import json
from dataclasses import asdict
from pathlib import Path

from absa_core.audit.corrections import Corrections
from absa_core.common.stage import Job, Report, Runner
from absa_core.readers.labels.audit_sheet import sentence_key
from absa_core.readers.labels.labelled import read_labelled

_FILE = "labels.jsonl"


def join_labels(job: Job, labels: Path, taught: Path) -> Report:
    """Join two labelled files. Where both have a text, the second is right."""
    corrected = read_labelled(taught, part="teach").texts
    keys = {sentence_key(it.text) for it in corrected}
    others = read_labelled(labels, part="teach").texts
    texts = [*(it for it in others if sentence_key(it.text) not in keys), *corrected]
    rows = ({"text": it.text, "opinions": list(map(asdict, it.labels))} for it in texts)
    (job.out / _FILE).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Report({"texts": len(texts)})


def with_corrections(run: Runner, labels: Path | None, corrections: Corrections) -> Path | None:
    """One labelled file of `labels` and the audit's `teach` part, as far as either is there."""
    taught = corrections.path("teach")
    return run(join_labels, labels, taught) / _FILE if labels and taught else labels or taught
