"""Labels as a file states them, before they are checked against their text."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Claim:
    """One label, as typed."""

    line: int
    aspect: str | None = None
    sentiment: str | None = None
    target: str | None = None
    start: str | None = None
    end: str | None = None

    @property
    def has_span(self) -> bool:
        return bool(self.target or self.start or self.end)


@dataclass(slots=True)
class ClaimedText:
    line: int
    text: str
    claims: list[Claim] = field(default_factory=list)
