"""aspects.yaml: the aspects and their seed words."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from absa_core.errors import InputError
from absa_core.records import Seeds

DEFAULT_SENTIMENTS = {
    "positive": ("good", "great", "nice", "excellent", "perfect"),
    "negative": ("bad", "terrible", "horrible", "disappointed", "awful"),
}


def read_seeds(source: str | Path | Mapping[str, Any] | Seeds) -> Seeds:
    if isinstance(source, Seeds):
        return source
    if not isinstance(source, Mapping):
        try:
            source = dict(yaml.load(Path(source).read_bytes(), yaml.BaseLoader))
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"Cannot read {source}: {error}") from error

    def clean(groups: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
        return {
            name.strip().lower(): tuple(dict.fromkeys(w.strip().lower() for w in words))
            for name, words in groups.items()
        }

    return Seeds(clean(source["aspects"]), DEFAULT_SENTIMENTS | clean(source.get("sentiments", {})))
