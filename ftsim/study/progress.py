"""Showing on standard error how far a run has got."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

_BAR_AFTER, _LINE_EVERY = 0.3, 10.0
"""Seconds. A quick run shows nothing, and a log file gets a line now and then."""


class Meter:
    def __init__(self, shown: bool = True) -> None:
        self._shown, self.has_announced = shown, False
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
        if self._shown:
            print(text, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, meter: Meter) -> None:
        self.meter = meter

    def on_start(self, _: object) -> None:
        if not self.meter.has_announced:
            self.meter.has_announced = True
            self.meter.say("Compiling. This can take a minute, and is kept for later runs.")

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compiles(meter: Meter) -> Iterator[None]:
    """Say so, once, if anything in the block has to be compiled."""
    with event.install_listener("numba:compile", _Announcer(meter)):
        yield
