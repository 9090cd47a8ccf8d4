"""A runner for experiments, which trains many models that share their early stages."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Concatenate

from absa_core.common.stage import REPORT_FILE, Job, P, Report, stage_name
from absa_core.training.graph import LocalRunner


@dataclass(frozen=True, slots=True)
class ReusingRunner:
    """Runs a stage once for the same arguments. It does not notice a change to the code."""

    root: Path
    threads: int = 1

    def __call__(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        key = hashlib.sha256(repr((stage.__name__, args, kwargs)).encode()).hexdigest()
        folder = self.root / key[:16]
        if not (folder / stage_name(stage) / REPORT_FILE).exists():
            shutil.rmtree(folder, ignore_errors=True)
            LocalRunner(folder, self.threads, "cpu")(stage, *args, **kwargs)
        return folder / stage_name(stage)
