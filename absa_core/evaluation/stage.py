"""The stage that measures a model on a labelled file."""

import json
from pathlib import Path
from typing import Any

from absa_core.common.stage import Job, Report, Runner

_FILE = "evaluation.json"


def evaluate(job: Job, labelled: Path, model: Path) -> Report:
    """Score the model against the labels."""
    import warnings

    from absa_core import evaluation
    from absa_core.inference.model import load
    from absa_core.readers.labels.labelled import read_labelled

    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", UserWarning)
        result = evaluation.evaluate(load(model), read_labelled(labelled))
    (job.out / _FILE).write_text(json.dumps(result.to_json()))
    warning_texts = [str(it.message) for it in raised if issubclass(it.category, UserWarning)]
    return Report(metrics=result.metrics, warnings=warning_texts)


def evaluated(run: Runner, labelled: Path, model: Path) -> dict[str, Any]:
    """Run the stage, and return its `Evaluation` as JSON."""
    return dict(json.loads((run(evaluate, labelled, model) / _FILE).read_bytes()))
