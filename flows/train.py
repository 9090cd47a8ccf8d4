"""The train flow: from reviews and seed words to a registered model."""

import json
import shutil
from pathlib import Path
from typing import Annotated, Any

from prefect import flow
from pydantic import Field

from absa_core.audit.corrections import Corrections
from absa_core.audit.stage import with_corrections
from absa_core.config import DEFAULT_RECIPE
from absa_core.evaluation.stage import evaluated
from absa_core.inference.examples import examples, read_examples
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_core.storage.atomic import atomic_folder
from absa_core.storage.model_folder import foreign_files, read_manifest
from absa_core.training.graph import run_stages
from absa_core.training.stages.plot import PLOT_FILE, plot
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import Training, check_reviews, check_training
from absa_pipeline.tasks.artifacts import show_scores, show_summary, show_table
from absa_pipeline.tasks.dataset import follow_champion
from absa_pipeline.tasks.models import EVALUATION_FILE
from absa_pipeline.tasks.register import GateInputs, audited_labels, register
from absa_pipeline.tasks.run import Run, flow_run
from absa_pipeline.tasks.run_page import readable
from absa_pipeline.tasks.tracking.pretrained import pretrained_models
from absa_pipeline.tasks.workspace.forgotten import read_forgotten
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME
from absa_pipeline.tasks.workspace.trainings import remember_training


@flow(flow_run_name="train {name}", persist_result=False)
@readable
def train(
    reviews: forms.Reviews,
    aspects: forms.Aspects,
    name: forms.Name = DEFAULT_MODEL_NAME,
    recipe: forms.Recipe = DEFAULT_RECIPE,
    eval: forms.Eval = "",
    labels: forms.Labels = "",
    targets: forms.Targets = "",
    vectors: forms.Vectors = "",
    out: Annotated[str, Field(description="A folder to save the model to as well.")] = "",
    settings: forms.Changes = (),
    seed: forms.Seed = 0,
    threads: forms.Threads = 0,
    device: forms.Device = "auto",
    dask: forms.Dask = "",
    reading: forms.Reading = forms.AS_FOUND,
    corrections: Annotated[
        bool, Field(description="Learn from the audit's part `teach` too.")
    ] = False,
    teacher: forms.Teacher = "",
) -> dict[str, Any]:
    """Train a model on reviews and seed words, and register it."""
    files = check_reviews(reviews, reading.options())
    training = check_training(
        aspects=aspects, name=name, out=out, recipe=recipe, settings=settings, eval=eval,
        labels=labels, targets=targets, vectors=vectors, seed=seed, threads=threads,
        device=device, dask=dask, teacher=teacher,
    )  # fmt: skip
    with flow_run("train", name, threads=threads or None, device=device, dask=dask) as run:
        run.log.params({"reviews": [file.name for file in files]})
        ingested = run.stage(ingest, files, reading.options(), read_forgotten(run.workspace, name))
        result = train_on(run, ingested / REVIEWS_FILE, training, corrections=corrections)
        inputs = ("eval", "labels", "targets", "vectors", "teacher")
        remember_training(
            run.workspace, result, reviews=files, aspects=Path(aspects).expanduser().absolute(),
            recipe=recipe, settings=settings, seed=seed, threads=threads, device=device,
            reading=reading.model_dump(), **{it: getattr(training, it) or "" for it in inputs},
        )  # fmt: skip
        return result


def train_on(run: Run, reviews: Path, training: Training, *, corrections: bool) -> dict[str, Any]:
    kept = Corrections(run.workspace.corrections(training.name))
    labels = with_corrections(run.stage, training.labels, kept) if corrections else training.labels
    package = run_stages(
        run.stage,
        reviews,
        training.seeds,
        training.settings,
        seed=training.seed,
        vectors=training.vectors,
        targets=training.targets,
        labels=labels,
        teacher=training.teacher,
        answers=run.workspace.answers,
    )
    folder = package / "model"
    manifest = read_manifest(folder)
    labelled = training.eval or audited_labels(run, training.name, training.seeds.aspects)
    evaluation = evaluated(run.stage, labelled, folder) if labelled else None
    log_model(run, folder)
    run.log.params({"pretrained": pretrained_models(training.settings, manifest)})
    if training.out:
        _save(folder, evaluation, training.out)
    registered = register(run, training.name, folder, GateInputs(reviews, labelled), evaluation)
    show_scores(evaluation)
    show_summary(
        "Model", {it: registered[it] for it in ("uri", "decision", "reason", "promote_with")}
    )
    languages = manifest["text"]["languages"]
    return {
        **registered,
        "measured_on": str(labelled) if labelled else None,
        "by_aspect": evaluation and evaluation["by_aspect"],
        "out": str(training.out) if training.out else None,
        "languages": {it: manifest["metrics"][f"tokenize.language.{it}"] for it in languages},
        "topic_words": manifest["topic_words"],
        "profile": manifest["profile"],
        # Not an artifact: `absa forget` could not take a review's words out of that.
        "examples": read_examples(run.stage.aside(examples, reviews, folder)),
        "dataset": follow_champion(run, training.name),
        **run.as_json(),
    }


def log_model(run: Run, folder: Path) -> None:
    """Log what the model's manifest says of it, and a picture of its topics."""
    manifest = read_manifest(folder)
    run.log.params(
        {it: manifest[it] for it in ("model_version", "settings", "seed", "seeds", "inputs")}
    )
    run.log.metrics({"profile": manifest["profile"]})
    run.log.json("topic-words.json", manifest["topic_words"])
    run.log.file(run.stage.aside(plot, folder) / PLOT_FILE)
    show_table(
        "Topic words",
        [
            {"aspect": aspect, **{it: ", ".join(words) for it, words in topics.items()}}
            for aspect, topics in manifest["topic_words"].items()
        ],
    )


def _save(folder: Path, evaluation: dict[str, Any] | None, out: Path) -> None:
    with atomic_folder(out, keep=foreign_files) as partial:
        shutil.copytree(folder, partial, dirs_exist_ok=True)
        if evaluation:
            (partial / EVALUATION_FILE).write_text(json.dumps(evaluation))
