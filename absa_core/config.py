"""Settings, and the recipes that name sets of them."""

import os
from collections.abc import Mapping
from dataclasses import asdict, field
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError
from pydantic.dataclasses import dataclass

from absa_core.errors import InputError

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True, config=_STRICT)
class PhraseSettings:
    min_count: Size = 10
    max_words: Size = 4
    min_concordance: Share = 0.45
    max_nested_share: Share = 0.8


@dataclass(frozen=True, config=_STRICT)
class TopicSettings:
    dimensions: Size = 100
    window: Size = 5
    negatives: Size = 5
    min_count: Size = 2
    subsample: Weight = 1e-3
    rate: Weight = 0.025
    warm_up_epochs: Count = 2
    epochs: Size = 5
    min_epoch_tokens: Count = 500_000
    document: Literal["review", "sentence"] = "review"
    document_weight: Weight = 2.5
    topic_weight: Weight = 1.0
    topic_interval: Size = 50
    grown_seeds: Count = 1
    joint: bool = True


@dataclass(frozen=True, config=_STRICT)
class Schedule:
    epochs: Size = 1
    batch_size: Size = 128
    rate: Weight = 0.003
    optimiser: Literal["adam", "rmsprop", "sgd"] = "adam"
    min_epoch_steps: Size = 50
    max_epoch_examples: Size = 60_000


@dataclass(frozen=True, config=_STRICT)
class ClassifierSettings:
    min_width: Size = 2
    max_width: Size = 4
    maps: Size = 20
    dropout: Rate = 0.0
    word_dropout: Rate = 0.05
    self_train_rounds: Count = 3
    self_train_tolerance: Share = 0.001
    self_train_balance: Share = 1.0

    @property
    def widths(self) -> range:
        return range(self.min_width, max(self.min_width, self.max_width) + 1)


@dataclass(frozen=True, config=_STRICT)
class Settings:
    recipe: str
    phrases: PhraseSettings = field(default_factory=PhraseSettings)
    topics: TopicSettings = field(default_factory=TopicSettings)

    @classmethod
    def of(cls, recipe: str, overrides: Mapping[str, object] | None = None) -> "Settings":
        """Return a recipe's settings, with changes given by dotted name: `topics.joint`."""
        if recipe not in RECIPES:
            raise InputError(f"There is no recipe {recipe!r}. Use one of: {', '.join(RECIPES)}.")
        values: dict[str, Any] = asdict(cls(recipe))
        names = [f"{group}.{name}" for group in values if group != "recipe" for name in values[group]]
        for dotted, value in {**RECIPES[recipe], **(overrides or {})}.items():
            if dotted not in names:
                raise InputError(f"There is no setting {dotted!r}. Use one of: {', '.join(names)}.")
            group, name = dotted.split(".")
            values[group][name] = value
        try:
            return cls(**values)
        except ValidationError as error:
            first = error.errors()[0]
            dotted = ".".join(map(str, first["loc"][:2]))
            message = f"The setting {dotted} cannot be {first['input']!r}. {first['msg']}."
            raise InputError(message) from None


RECIPES: dict[str, dict[str, object]] = {"paper": {}}
DEFAULT_RECIPE = "paper"


def resolve_runtime(threads: int | None, device: str) -> tuple[int, str]:
    """Return the number of threads and `cpu` or `cuda`."""
    if threads is not None and threads < 1:
        raise InputError(f"threads is {threads}. Give 1 or more, or leave it out to use all cores.")
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"There is no device {device!r}. Use auto, cpu or cuda.")
    on_gpu = device != "cpu" and _has_cuda()
    if device == "cuda" and not on_gpu:
        raise InputError("The device cuda was asked for, but torch sees no GPU. Use --device cpu.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or cores or 1, "cuda" if on_gpu else "cpu"


def _has_cuda() -> bool:
    from importlib.metadata import version

    # A CPU build says so in its version, which spares a cached run the import of torch.
    if version("torch").endswith("+cpu"):
        return False
    import torch

    return torch.cuda.is_available()
