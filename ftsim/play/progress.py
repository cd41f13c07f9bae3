"""Showing on standard error how far a run has got."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_BAR_AFTER, _LINE_EVERY = 0.3, 10.0
"""Seconds. A quick run shows nothing, and a log file gets a line now and then."""
_BATTLES = "Battles"


class Meter:
    def __init__(self, shown: bool = True) -> None:
        self._shown = shown
        self._said: set[str] = set()
        self._bar = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task(_BATTLES, total=0)
        self._done = self._total = self._planned = 0
        self._doing, self._unit = _BATTLES, "battles"
        self._since = time.monotonic()

    @contextmanager
    def stage(self, doing: str, count: int, unit: str = "battles") -> Iterator[None]:
        """Count apart, under this heading, work that is handed out a little at a time."""
        before = self._done, self._total, self._planned, self._doing, self._unit
        self._done, self._total, self._planned, self._doing, self._unit = 0, 0, count, doing, unit
        try:
            yield
        finally:
            self._done, self._total, self._planned, self._doing, self._unit = before

    def expect(self, battles: int) -> None:
        self._total += battles

    def advance(self, battles: int) -> None:
        self._done += battles
        if not self._shown:
            return
        waited, total = time.monotonic() - self._since, max(self._total, self._planned)
        if self._bar.console.is_terminal or self._bar.console.is_jupyter:
            self._bar.update(self._task, completed=self._done, total=total, description=self._doing)
            if waited > _BAR_AFTER:
                self._bar.start()
        elif waited > _LINE_EVERY:
            self._since += waited
            heading = f"{self._doing}: " * (self._doing != _BATTLES)
            self.say(f"{heading}{self._done:,} of {total:,} {self._unit}")

    def say(self, text: str) -> None:
        """Each text is said once."""
        if self._shown and text not in self._said:
            self._said.add(text)
            print(text, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
