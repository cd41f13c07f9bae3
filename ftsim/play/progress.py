"""Showing on standard error how far a run has got."""

import sys
import time

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_BAR_AFTER, _LINE_EVERY = 0.3, 10.0
"""Seconds. A quick run shows nothing, and a log file gets a line now and then."""


class Meter:
    def __init__(self, shown: bool = True) -> None:
        self._shown = shown
        self._said: set[str] = set()
        self._bar = Progress(
            "Battles",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=0)
        self._done = self._total = 0
        self._since = time.monotonic()

    def expect(self, battles: int) -> None:
        self._total += battles

    def advance(self, battles: int) -> None:
        self._done += battles
        if not self._shown:
            return
        waited = time.monotonic() - self._since
        if self._bar.console.is_terminal or self._bar.console.is_jupyter:
            self._bar.update(self._task, completed=self._done, total=self._total)
            if waited > _BAR_AFTER:
                self._bar.start()
        elif waited > _LINE_EVERY:
            self._since += waited
            self.say(f"{self._done:,} of {self._total:,} battles")

    def say(self, text: str) -> None:
        """Each text is said once."""
        if self._shown and text not in self._said:
            self._said.add(text)
            print(text, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
