"""Log a model folder as an MLflow pyfunc that loads with or without absa installed."""

import shutil
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

import mlflow
import pyarrow as pa
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema

import absa_core
from absa_core.storage.model_folder import CO_ATTENTION, read_manifest
from absa_core.storage.schemas import OPINIONS
from absa_pipeline.tasks.cache.source_hash import versions_used
from absa_pipeline.tasks.tracking.run_log import RunLog

MODEL_ARTIFACT = "artifacts/model"

_FOR_TORCH_NETWORKS = ("torch", "safetensors")

_TYPES = {
    pa.string(): "string",
    pa.int32(): "integer",
    pa.int64(): "long",
    pa.float32(): "float",
    pa.float64(): "double",
    pa.timestamp("ms"): "datetime",
}


def log_pyfunc(log: RunLog, folder: Path) -> str:
    """Return the logged model's address."""
    with tempfile.TemporaryDirectory() as scratch:
        code = shutil.copytree(
            Path(absa_core.__file__).parent,
            Path(scratch, "absa_core"),
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        # MLflow names an artifact after its folder.
        model = shutil.copytree(folder, Path(scratch, "model"))
        # MLflow's advice on logging a model is nothing that a user could act on.
        with mlflow.start_run(log.id), warnings.catch_warnings(action="ignore"):
            logged = mlflow.pyfunc.log_model(
                name="model",
                python_model=str(Path(__file__).with_name("pyfunc.py")),
                artifacts={"model": str(model)},
                code_paths=[str(code)],
                signature=_signature(),
                pip_requirements=requirements(folder),
            )
    log.store.client.update_run(log.id, status="RUNNING")
    return str(logged.model_uri)


def requirements(folder: Path) -> list[str]:
    """What scoring with this model imports. MLflow would infer torch==...+cpu, which PyPI lacks."""
    manifest = read_manifest(folder)
    used = versions_used("absa_core.inference.model")
    used |= {name: version(name) for name in ("mlflow", "pandas")}
    if CO_ATTENTION not in manifest["files"]:
        used = {name: number for name, number in used.items() if name not in _FOR_TORCH_NETWORKS}
    # It lacks wheels for some platforms, and only the first release's models use it.
    if "text" in manifest:
        used.pop("pycld2", None)
    return [f"{name}=={number.partition('+')[0]}" for name, number in used.items()]


def _signature() -> ModelSignature:
    return ModelSignature(
        inputs=Schema([ColSpec("string", "text"), ColSpec("string", "review_id", required=False)]),
        outputs=Schema([ColSpec(_TYPES[field.type], field.name) for field in OPINIONS]),
        params=ParamSchema([ParamSpec("min_score", "double", 0.0)]),
    )
