"""What users hand in beside their reviews, once it has been read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

POLARITIES = ("positive", "negative")
SENTIMENTS = (*POLARITIES, "neutral")


@dataclass(frozen=True, slots=True)
class Aspect:
    """An aspect as its user put it. The seeds, the description or both may be empty."""

    name: str
    seeds: tuple[str, ...]
    about: str = ""


@dataclass(frozen=True, slots=True)
class Seeds:
    """The content of aspects.yaml, in the file's order.

    Seeds are stripped, lower-case and distinct. `sentiments` holds `positive` and `negative`,
    and `neutral` where the user gave it. An aspect's name is a seed too, but is not listed.
    """

    aspects: Mapping[str, tuple[str, ...]]
    sentiments: Mapping[str, tuple[str, ...]]
    about: Mapping[str, str] = field(default_factory=dict)

    def described(self) -> list[Aspect]:
        return [Aspect(name, it, self.about.get(name, "")) for name, it in self.aspects.items()]


@dataclass(frozen=True, slots=True)
class Label:
    """One labelled opinion. What a file does not say is None; offsets count characters."""

    aspect: str | None = None
    sentiment: str | None = None
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, slots=True)
class LabelledText:
    """A text with all its labels. No label means that it holds no opinion on any aspect."""

    text: str
    labels: tuple[Label, ...]


@dataclass(frozen=True, slots=True)
class LabelledSet:
    """A labelled file.

    `sentences`: one aspect and sentiment for each text. `opinions`: none, one or several,
    with or without spans. `targets`: spans and their sentiment.
    """

    kind: Literal["sentences", "opinions", "targets"]
    texts: tuple[LabelledText, ...]
