"""Say exactly which pretrained models taught a model."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open

from absa_core.config import Settings
from absa_core.networks.checkpoints import REVISIONS, Adapter
from absa_core.text.rules import TextRules
from absa_core.training.student_plan import StudentPlan
from absa_pipeline.tasks.cache.fingerprint import digest_of


def pretrained_models(settings: Settings, manifest: Mapping[str, Any]) -> dict[str, str]:
    """For each teacher and the student, `NAME@COMMIT` on the hub or `FOLDER@HASH`."""
    teachers = settings.teachers
    if not teachers.encoder:
        return {}
    english = TextRules.from_json(manifest["text"]).english
    name = teachers.encoder if english else teachers.multilingual_encoder
    encoder = Adapter.named(name, teachers.encoder_model)
    adapters = {"encoder": encoder, "student": StudentPlan.of(settings, encoder).start}
    if teachers.judge:
        adapters["judge"] = Adapter.named(teachers.judge, teachers.judge_model)
    return {role: _origin(adapter) for role, adapter in adapters.items()}


def _origin(adapter: Adapter) -> str:
    if isinstance(adapter.base, Path):
        return f"{adapter.base.name}@{digest_of(adapter.base)}"
    with safe_open(adapter.file, "numpy") as file:
        name: str = adapter.base or json.loads(file.metadata()["shape"])["base"]
    return f"{name}@{REVISIONS[name]}" if name in REVISIONS else name
