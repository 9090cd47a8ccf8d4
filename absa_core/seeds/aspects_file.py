"""Write an aspects.yaml, and the templates to start one from."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from absa_core.errors import InputError
from absa_core.readers.aspects import DEFAULT_SENTIMENTS, read_seeds
from absa_core.records import Seeds
from absa_core.storage.atomic import atomic_file

TEMPLATES = {
    path.stem: path for path in sorted(Path(__file__).with_name("templates").glob("*.yaml"))
}

_HEADER = """\
# An aspect is a thing (food) or a quality (speed). `about` says in a sentence what belongs to it.
# Seeds are words that reviewers use for it and for no other aspect; its name is one too.
# Rename, merge or drop aspects, then check them with `absa seeds`.
"""


def template(name: str) -> Seeds:
    return read_seeds(TEMPLATES[name])


def check_free(path: Path, force: bool) -> None:
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another --out, or replace it with --force.")


def write_aspects(seeds: Seeds, path: Path) -> None:
    with atomic_file(path) as partial:
        partial.write_text(aspects_text(seeds), encoding="utf-8")


def aspects_text(seeds: Seeds) -> str:
    """The default sentiment seeds are left out, so that a short file stays short."""
    text = f"{_HEADER}aspects:\n{aspect_entries(seeds)}"
    if seeds.sentiments != DEFAULT_SENTIMENTS:
        text += _yaml({"sentiments": {name: list(it) for name, it in seeds.sentiments.items()}})
    return text


def aspect_entries(seeds: Seeds) -> str:
    """The lines that go under `aspects:`."""
    entries = {
        name: {"about": seeds.about[name], "seeds": list(it)} if name in seeds.about else list(it)
        for name, it in seeds.aspects.items()
    }
    return _yaml({"aspects": entries}).partition("\n")[2]


def _yaml(document: Mapping[str, object]) -> str:
    return yaml.safe_dump(
        document, sort_keys=False, default_flow_style=None, allow_unicode=True, width=100
    )
