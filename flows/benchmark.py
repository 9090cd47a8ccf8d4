"""The benchmark flow: every system on every data set, each stage cached, so that it resumes."""

import json
import shutil
from pathlib import Path
from typing import Any

from prefect import flow

from absa_core.benchmarks import plots
from absa_core.benchmarks.bench import Bench
from absa_core.benchmarks.data import Data
from absa_core.benchmarks.plan import DATASETS, Trial, plan
from absa_core.benchmarks.results import Results
from absa_core.benchmarks.tables import tables
from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_folder
from absa_core.storage.model_folder import read_manifest
from absa_core.training.stages.plot import PLOT_FILE, plot
from absa_pipeline.tasks.run import Run, flow_run
from absa_pipeline.tasks.watching import tell


@flow(persist_result=False)
def benchmark(data: str, only: list[str], seeds: int, threads: int | None = None) -> dict[str, Any]:
    """Measure the chosen systems, and write tables and plots into the workspace."""
    trials = plan(only, seeds)
    with flow_run("benchmark", ", ".join(only) or "all systems", threads=threads) as run:
        run.log.params({"data": data, "only": only, "seeds": seeds})
        bench, results = Bench(run.stage, Data(Path(data))), Results()
        for trial in trials:
            _measure(run, bench, trial, results)
        # The paper shows the topics of its full method, trained on a whole corpus.
        models = {
            trial.dataset.name: model
            for trial in trials
            if trial.system.name == "paper" and trial.dataset in DATASETS and trial.seed == 0
            if (model := bench.trained(trial))
        }
        found: dict[str, Any] = results.as_json()
        found["topic_words"] = {
            name: read_manifest(it)["topic_words"] for name, it in models.items()
        }
        files = _publish(run, found, models)
        # The stages are logged in their trials' runs. Here those of one name would be mixed.
        summary = run.as_json()
        run.stage.finished.clear()
        return found | summary | {"files": files}


def _measure(run: Run, bench: Bench, trial: Trial, results: Results) -> None:
    """Log one nested run. A task whose data or model cannot be had is skipped for all seeds."""
    tasks = [task for task in trial.tasks if not results.is_skipped(trial, task)]
    if not tasks:
        return
    tell(trial.title)
    earlier = len(run.stage.finished)
    with run.log.child(trial.title) as log:
        log.params({"system": trial.system.name, "dataset": trial.dataset.name, "seed": trial.seed})
        for task in tasks:
            try:
                outcome = bench.measure(trial, task)
            except InputError as error:
                results.skip(trial, task, str(error))
                log.tags({f"skipped.{task}": error})
            else:
                results.add(trial, task, outcome)
                log.params({task: outcome.choice})
                log.metrics({task: {**outcome.scores, "per_second": outcome.per_second}})
        log.stages(run.stage.finished[earlier:])


def _publish(run: Run, found: dict[str, Any], models: dict[str, Path]) -> list[str]:
    """Each run has its own folder, so that a short one does not replace a long one's tables."""
    home = run.workspace.root / "benchmarks" / run.log.id
    with atomic_folder(home) as folder:
        (folder / "results.json").write_text(json.dumps(found, indent=1), encoding="utf-8")
        markdown = "\n".join(table.markdown() for table in tables(found))
        (folder / "results.md").write_text(markdown, encoding="utf-8")
        plots.draw(found["results"], folder)
        for name, model in models.items():
            shutil.copy(run.stage(plot, model) / PLOT_FILE, folder / f"{name}-{PLOT_FILE}")
    files = sorted(home.iterdir())
    for file in files:
        run.log.file(file)
    return list(map(str, files))
