"""Aspect-based opinions from unlabelled reviews and a few seed words.

The names in `__all__` are the public interface; every submodule is internal.
Each name loads on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from absa_core.errors import InputError
    from absa_core.inference.model import Model, load
    from absa_core.readers.reviews.api import read_reviews
    from absa_core.report.page import write_report
    from absa_core.report.summary import Summary, summarize
    from absa_core.training.graph import train
    from absa_core.training.targets.supervised import TargetModel, train_targets

__all__ = [
    "InputError",
    "Model",
    "Summary",
    "TargetModel",
    "load",
    "read_reviews",
    "summarize",
    "train",
    "train_targets",
    "write_report",
]

_HOMES = {
    "InputError": "errors",
    "Model": "inference.model",
    "Summary": "report.summary",
    "summarize": "report.summary",
    "write_report": "report.page",
    "TargetModel": "training.targets.supervised",
    "load": "inference.model",
    "read_reviews": "readers.reviews.api",
    "train": "training.graph",
    "train_targets": "training.targets.supervised",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
