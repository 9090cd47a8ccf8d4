"""How long work tells how far it is."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


def no_progress(share: float) -> None:
    """Stand in where nobody watches."""


def part_of(progress: Progress, first: float, last: float) -> Progress:
    """Progress for a step that takes the whole from `first` to `last`."""
    return lambda share: progress(first + (last - first) * share)
