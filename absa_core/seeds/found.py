"""What a preview finds for an aspect."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Found:
    """How many opinions the sample holds, and their commonest reasons."""

    opinions: int
    reasons: list[str]
