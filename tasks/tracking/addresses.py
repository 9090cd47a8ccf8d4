"""The addresses of registered models: `models:/NAME@ALIAS` and `models:/NAME/VERSION`."""

import re

from absa_core.errors import InputError

CHAMPION, CHALLENGER = "champion", "challenger"


def is_registered(model: str) -> bool:
    return model.startswith("models:")


def parse_address(model: str) -> tuple[str, str]:
    """Return the name, and the alias or version."""
    found = re.fullmatch(r"models:/([^/@]+)(?:[/@]([^/@]+))?", model)
    if not found:
        raise InputError(f"Cannot read {model!r}. Write models:/NAME@champion or models:/NAME/3.")
    return found[1], found[2] or CHAMPION
