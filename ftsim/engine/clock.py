"""The SimPy clock, which drives a batch of battles in step through turns and timed events."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator
from functools import cache, partial
from typing import Any

import numba
import numpy as np
import simpy

from ftsim.engine import deployment, fighters, gunnery, helm, missiles, repairs, strikes
from ftsim.engine.compiler import address_of
from ftsim.engine.deployment import COLUMNS, SIDE_COLUMNS, Integers
from ftsim.engine.memory.packing import Memory
from ftsim.engine.muster import Commission, Muster
from ftsim.engine.point_defence import point_defence_phase
from ftsim.engine.state import Batch, Battle
from ftsim.engine.turns import play_phases, play_turns
from ftsim.model.setup import Setup

BATCH_BYTES = 500_000
"""A batch that fits a core's cache is faster than a longer one."""
MOST_IN_A_BATCH = 1024
MOST_TURNS_A_STEP = 16
"""Python sees Ctrl-C only between steps."""

Step = Callable[[], Any]
Watcher = Callable[[str], None]
"""Called with a phase's name when it ends."""
_Process = Generator[simpy.Event, None, None]


class BattleFaultError(Exception):
    """A doctrine stopped this battle."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle


@cache
def _entry_point(function: Any, types: tuple[Any, ...]) -> Any:
    return function.compile(types)


_address_of = cache(address_of)


def _bind(function: Any, bound: tuple[Any, ...], *samples: Any) -> Callable[..., Any]:
    """Compile or load now, and skip Numba's look-up of the argument types on every call."""
    types = tuple(map(numba.typeof, (*bound, *samples)))
    return partial(_entry_point(function, types), *bound)


def _rows(count: int) -> Integers:
    return np.empty((count, len(COLUMNS) + 2 * len(SIDE_COLUMNS)), np.int64)


class Arena:
    """One scenario, rule set and pair of doctrines, ready to play any battle of any seed."""

    def __init__(
        self, setup: Setup, commission: Commission, batch_size: int = 0, logging: bool = False
    ) -> None:
        self.muster = Muster(setup, commission, logging)
        most_bytes = 1 << 62 if batch_size else BATCH_BYTES
        self.memory = Memory(self.muster.battle, batch_size or MOST_IN_A_BATCH, most_bytes)
        addresses: Any = self.memory.addresses
        batch = Batch(battles=list(addresses), active=list(addresses))
        self._batch_memory = Memory(batch)
        self.batch: Batch = self._batch_memory.handle_of(batch)
        deployment.fit_out(self.batch.battles[0])
        self.memory.remember()
        self._phases = self._sequence(setup)
        self._addresses = np.array([*self._phases.values()], np.int64)
        self._begin = _bind(deployment.begin, (self.batch,), 0, 0, 0)
        self._play_turns = _bind(play_turns, (self.batch,), self._addresses, 0)
        self._write_up = _bind(deployment.write_up, (self.batch,), _rows(0))
        self._events = self._timed_events(setup)

    def play(self, seed: int, first: int, count: int, watch: Watcher | None = None) -> Integers:
        """A row for each of `count` battles from number `first`. The tallies then cover these."""
        rows = _rows(count)
        self.memory.reset_batch()
        size, clock = len(self.memory.addresses), simpy.Environment()
        for start in range(0, count, size):
            part = rows[start : start + size]
            self.memory.reset_battles(len(part))
            self._begin(seed, first + start, len(part))
            for turn, name, step in self._events:
                clock.timeout(turn).callbacks.append(partial(self._happen, name, step, watch))
            clock.process(self._watched_turns(clock, watch) if watch else self._turns(clock))
            clock.run()
            if (faulty := self._write_up(part)) >= 0:
                raise BattleFaultError(self.batch.battles[faulty])
        return rows

    def _happen(self, name: str, step: Step, watch: Watcher | None, _: simpy.Event) -> None:
        step()
        if watch and len(self.batch.active):
            watch(name)

    def _turns(self, clock: simpy.Environment) -> _Process:
        """Turn n's events fall n units after the start, and its phases half a unit later."""
        yield clock.timeout(1.5)
        while True:
            turns = math.ceil(min(clock.peek() - clock.now, MOST_TURNS_A_STEP))
            if not self._play_turns(self._addresses, turns):
                return
            yield clock.timeout(turns)

    def _watched_turns(self, clock: simpy.Environment, watch: Watcher) -> _Process:
        yield clock.timeout(1.5)
        while True:
            for at, name in enumerate(self._phases):
                play_phases(self.batch, self._addresses[at : at + 1])
                watch(name)
            if not self._play_turns(self._addresses[:0], 1):
                return
            yield clock.timeout(1)

    def _sequence(self, setup: Setup) -> dict[str, int]:
        """The address of each of the rule set's phases. One with nothing to do is left out."""
        has_fighters, has_missiles = setup.has_fighters, setup.has_missiles
        has_flights = has_fighters or has_missiles
        second_move = has_fighters and setup.rules.fighters.second_move > 0
        phases: dict[str, tuple[bool, Callable[[Battle], None]]] = {
            "orders": (True, helm.orders_phase),
            "missiles": (has_missiles, missiles.missiles_phase),
            "movement": (True, helm.movement_phase),
            "fighters": (has_fighters, fighters.fighters_phase),
            "fighters-again": (second_move, fighters.second_move_phase),
            "targets": (has_flights, strikes.targets_phase),
            "dogfights": (has_fighters, strikes.dogfights_phase),
            "point-defence": (has_flights, point_defence_phase),
            "fire": (True, gunnery.fire_phase),
            "strikes": (has_flights, strikes.strikes_phase),
            "repairs": (True, repairs.repairs_phase),
        }
        types = (numba.typeof(self.batch.battles[0]),)
        return {
            name: _address_of(phases[name][1], types)
            for name in setup.rules.sequence
            if phases[name][0]
        }

    def _timed_events(self, setup: Setup) -> list[tuple[int, str, Step]]:
        ids = self.muster.ids
        arrivals = defaultdict(list)
        for ship, ship_id in ids.items():
            arrivals[ship.squadron.arrives].append(ship_id)
        events = [
            (turn, "arrivals", _bind(deployment.arrive, (self.batch, np.array(ships, np.int64))))
            for turn, ships in arrivals.items()
        ]
        for event, view in zip(setup.scenario.events, self.muster.event_views, strict=True):
            ships = np.array([ids[ship] for ship in setup.ships_in(event)[1]], np.int64)
            step = _bind(deployment.befall, (self.batch, ships, event.damage, event.withdraw, view))
            events.append((event.turn, "events", step))
        return events
