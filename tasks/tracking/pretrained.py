"""Say exactly which pretrained models taught a model."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open

from absa_core.config import Settings
from absa_core.networks.checkpoints import REVISIONS, Adapter
from absa_core.text.rules import TextRules
from absa_pipeline.tasks.cache.fingerprint import digest_of


def pretrained_models(settings: Settings, manifest: Mapping[str, Any]) -> dict[str, str]:
    """For each teacher, `NAME@COMMIT` on the hub or `FOLDER@HASH`."""
    teachers = settings.teachers
    if not teachers.encoder:
        return {}
    english = TextRules.from_json(manifest["text"]).english
    adapters = {
        "encoder": teachers.encoder if english else teachers.multilingual_encoder,
        "judge": teachers.judge,
    }
    return {
        role: _origin(Adapter.named(name, getattr(teachers, f"{role}_model")))
        for role, name in adapters.items()
        if name
    }


def _origin(adapter: Adapter) -> str:
    if isinstance(adapter.base, Path):
        return f"{adapter.base.name}@{digest_of(adapter.base)}"
    with safe_open(adapter.file, "numpy") as file:
        name: str = adapter.base or json.loads(file.metadata()["shape"])["base"]
    return f"{name}@{REVISIONS[name]}" if name in REVISIONS else name
