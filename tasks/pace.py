"""How far a piece of work is, how fast it goes, and how long it has left."""

import time
from collections.abc import Callable


class Pace:
    """A `Progress`. The work calls it, and watchers read it from their own threads."""

    def __init__(self, name: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.name, self._clock, self._started = name, clock, clock()
        self._amount: tuple[int, str] | None = None
        self._first = self._last = (self._started, 0.0)

    def __call__(self, share: float) -> None:
        report = (self._clock(), min(share, 1))
        if not self.share:
            self._first = report
        self._last = report

    def expect(self, total: int, unit: str) -> None:
        """Give the rate in these units, of which the whole work has `total`."""
        self._amount = (total, unit)

    @property
    def share(self) -> float:
        return self._last[1]

    def __str__(self) -> str:
        now, (last, share), (first, first_share) = self._clock(), self._last, self._first
        # The time to the first report includes loading, so it counts only until there is a second.
        if share <= first_share:
            first, first_share = self._started, 0
        if not 0 < share < 1 or last <= first:
            return f"{_duration(now - self._started)} so far"
        rate = (share - first_share) / (last - first)
        if now - last > (1 - share) / rate:
            return f"{share:.0%}, {_duration(now - self._started)} so far"
        left = _duration((1 - share) / rate - (now - last))
        return f"{share:.0%}, {self._speed(rate)}, about {left} left"

    def _speed(self, shares_a_second: float) -> str:
        if self._amount is None:
            return f"{_number(6000 * shares_a_second)}% a minute"
        total, unit = self._amount
        return f"{_number(total * shares_a_second)} {unit} a second"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
