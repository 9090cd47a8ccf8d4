"""How a model reads text. It is stored with the model, so that it reads as it did in training."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from absa_core.errors import InputError

ENGLISH = "en"
PLAIN_ENGLISH, RICH_ENGLISH, ANY_LANGUAGE = 1, 2, 3
"""The versions of the tokeniser. The first drops accents; the last knows no English grammar."""

LANGUAGES = frozenset(
    """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ka ko ku lt lv mk mn mr ms
    nb nl pl pt ro ru sk sl sq sr sv tr uk ur vi""".split()  # noqa: SIM905
)
"""Those of the multilingual encoder that put spaces between words, by their ISO 639-1 codes."""

_FILE = "text-rules.json"


@dataclass(frozen=True, slots=True)
class TextRules:
    version: int
    languages: tuple[str, ...]

    @property
    def english(self) -> bool:
        return self.languages == (ENGLISH,)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["version"], tuple(stored["languages"]))

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.from_json(json.loads((folder / _FILE).read_bytes()))


def parse_languages(given: str) -> tuple[str, ...]:
    """From codes with commas or spaces between them."""
    codes = tuple(dict.fromkeys(given.lower().replace(",", " ").split()))
    if unknown := [code for code in codes if code not in LANGUAGES]:
        raise InputError(
            f"absa cannot read the language {unknown[0]!r}. Give two-letter codes from these: "
            f"{', '.join(sorted(LANGUAGES))}."
        )
    return codes
