"""The SimPy clock, which drives a batch of battles in step through turns and timed events."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator
from functools import cache, partial
from typing import Any

import numba
import numpy as np
import simpy

from ftsim.engine.build.battle import BattleBuilder, Commission
from ftsim.engine.native.compiler import address_of
from ftsim.engine.native.deferred import link
from ftsim.engine.native.memory.packing import Memory
from ftsim.engine.results.columns import NAMES, Integers
from ftsim.engine.results.rows import write_up
from ftsim.engine.results.tallies import Tallies, read_tallies
from ftsim.engine.rules import (
    areas,
    deployment,
    fighters,
    gunnery,
    helm,
    missiles,
    reactions,
    repairs,
    screens,
    strikes,
    survey,
)
from ftsim.engine.rules.core import core_phase
from ftsim.engine.rules.passage import passage_phase
from ftsim.engine.rules.point_defence import point_defence_phase
from ftsim.engine.rules.setting_out import set_out
from ftsim.engine.rules.terrain import terrain_phase
from ftsim.engine.state import Batch, Battle
from ftsim.engine.terms import NOBODY, Need
from ftsim.engine.turns import play_phases, play_turns
from ftsim.model.scenario.setup import Setup

BATCH_BYTES = 1_500_000
"""A shorter batch spends more on the clock, and a longer one falls out of the cache."""
MOST_IN_A_BATCH = 1024
MOST_TURNS_A_STEP = 16
"""Python sees Ctrl-C only between steps."""

_WITH_OPTIONS = {
    "orders": ["terrain", "turn-start", "orders"],
    "movement": ["movement", "after-movement"],
    "targets": ["following", "targets", "barring", "arming"],
    "strikes": ["bursts", "strikes", "after-strikes"],
    "fire": ["fire", "after-fire"],
    "repairs": ["repairs", "core", "turn-end"],
}
"""Phases that go with others. No `sequence` names them, so that every rule set has them."""

type Phase = Callable[[Battle], None]
type Step = Callable[[], Any]
type _Process = Generator[simpy.Event]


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
    return np.empty((count, len(NAMES)), np.int64)


def _with_survey(phases: dict[str, Phase]) -> dict[str, Phase]:
    """Stock is also taken before each phase, since a battle may end or a salvo vanish in any."""
    surveyed: dict[str, Phase] = {}
    for name, phase in phases.items():
        surveyed[f"stock before {name}"] = survey.stocktaking_phase
        surveyed |= {"sightings": survey.sightings_phase} if name == "fire" else {}
        surveyed[name] = phase
    return surveyed | {"stock": survey.stocktaking_phase}


def needs_of(setup: Setup) -> list[Need]:
    movement = setup.rules.movement
    needs = {
        Need.VECTOR: movement.vector,
        Need.HAZARDS: setup.has_hazards,
        Need.COVER: setup.has_cover,
        Need.ROLLING: movement.rolling,
        Need.JUMP_DANGER: movement.jump_danger,
        Need.CORE_SYSTEMS: setup.rules.damage.core_systems,
        Need.ANGLES: setup.reads_angles,
        Need.INTRICACY: setup.is_intricate,
        Need.AREAS: setup.has_areas,
        Need.SCORES: setup.forces[0].side.score,
    }
    return [need for need, is_needed in needs.items() if is_needed]


class Arena:
    """One scenario, rule set and pair of doctrines, ready to play any battle of any seed."""

    def __init__(
        self,
        setup: Setup,
        commission: Commission,
        batch_size: int = 0,
        logging: bool = False,
        surveying: bool = False,
    ) -> None:
        self.built = BattleBuilder(setup, commission, logging, surveying)
        most_bytes = 1 << 62 if batch_size else BATCH_BYTES
        self._memory = Memory(self.built.battle, batch_size or MOST_IN_A_BATCH, most_bytes)
        addresses: Any = self._memory.addresses
        batch = Batch(battles=list(addresses), active=list(addresses))
        self._batch_memory = Memory(batch)
        self._batch: Batch = self._batch_memory.handle_of(batch)
        link(needs_of(setup))
        deployment.fit_out(self._batch.battles[0])
        self._memory.remember()
        self._memory.reset_battles(1)  # so that it is compiled now, with the rest
        self._phases = self._sequence(setup)
        self._addresses = np.array([*self._phases.values()], np.int64)
        self._begin = _bind(deployment.begin, (self._batch,), 0, 0, 0)
        self._play_turns = _bind(play_turns, (self._batch,), self._addresses, 0)
        self._write_up = _bind(write_up, (self._batch,), _rows(0))
        self._events = self._timed_events(setup)

    @property
    def battles(self) -> list[Battle]:
        """Of the batch in play, or last played. Read them, and change nothing."""
        return self._batch.battles

    def play(self, seed: int, first: int, count: int) -> Integers:
        """A row for each of `count` battles from number `first`. The tallies then cover these."""
        rows = _rows(count)
        self._memory.reset_batch()
        size, clock = len(self._memory.addresses), simpy.Environment()
        for start in range(0, count, size):
            part = rows[start : start + size]
            self._deploy(clock, seed, first + start, len(part), None)
            clock.process(self._turns(clock))
            clock.run()
            self._finish(part)
        return rows

    def step(self, seed: int, number: int) -> Generator[str, None, Integers]:
        """Play one battle, giving the name of each phase as it ends, and last its row."""
        self._memory.reset_batch()
        clock, ended = simpy.Environment(), list[str]()
        self._deploy(clock, seed, number, 1, ended)
        clock.process(self._stepped_turns(clock, ended))
        while clock.peek() < math.inf:
            clock.step()
            yield from ended
            ended.clear()
        row: Integers = self._finish(_rows(1))[0]
        return row

    @property
    def last_phase(self) -> str:
        return list(self._phases)[-1]

    def tallies(self) -> Tallies:
        return read_tallies(self.built, self._memory)

    def last_asked(self, battle: Battle) -> tuple[Any, str | None]:
        """The doctrine that a battle last consulted, and about which ship or flight."""
        side = battle.asked.side
        view = self.built.sides[side.number].views[list(side.views).index(battle.asked)]
        subject = None if battle.subject == NOBODY else self.built.names[battle.subject]
        return self.built.commands[view].doctrine, subject

    def _deploy(
        self, clock: simpy.Environment, seed: int, first: int, count: int, ended: list[str] | None
    ) -> None:
        self._memory.reset_battles(count)
        self._begin(seed, first, count)
        for turn, name, step in self._events:
            clock.timeout(turn).callbacks.append(partial(self._happen, name, step, ended))

    def _finish(self, rows: Integers) -> Integers:
        if (faulty := self._write_up(rows)) >= 0:
            raise BattleFaultError(self.battles[faulty])
        return rows

    def _happen(self, name: str, step: Step, ended: list[str] | None, _: simpy.Event) -> None:
        step()
        if ended is not None and len(self._batch.active):
            ended.append(name)

    def _turns(self, clock: simpy.Environment) -> _Process:
        """Turn n's events fall n units after the start, and its phases half a unit later."""
        yield clock.timeout(1.5)
        while True:
            turns = math.ceil(min(clock.peek() - clock.now, MOST_TURNS_A_STEP))
            if not self._play_turns(self._addresses, turns):
                return
            yield clock.timeout(turns)

    def _stepped_turns(self, clock: simpy.Environment, ended: list[str]) -> _Process:
        yield clock.timeout(1.5)
        while True:
            for at, name in enumerate(self._phases):
                play_phases(self._batch, self._addresses[at : at + 1])
                ended.append(name)
                yield clock.timeout(0)
            if not self._play_turns(self._addresses[:0], 1):
                return
            yield clock.timeout(1)

    def _sequence(self, setup: Setup) -> dict[str, int]:
        """The address of each of the rule set's phases. One with nothing to do is left out."""
        rules, has_fighters, has_missiles = setup.rules, setup.has_fighters, setup.has_missiles
        has_flights = has_fighters or has_missiles
        second_move = has_fighters and rules.fighters.second_move > 0
        is_random, has_screens = (
            rules.fire.order == "random",
            has_fighters and rules.fighters.screening,
        )
        is_intricate, has_blasts = setup.is_intricate, setup.has_areas and has_missiles
        phases: dict[str, tuple[bool, Phase]] = {
            "terrain": (any(not piece.is_still for piece in setup.terrain), terrain_phase),
            "following": (has_screens, screens.following_phase),
            "barring": (has_screens, screens.barring_phase),
            "core": (rules.damage.core_systems, core_phase),
            "turn-start": (is_intricate, reactions.turn_start_phase),
            "after-movement": (is_intricate, reactions.after_movement_phase),
            "after-strikes": (is_intricate and has_flights, reactions.checks_phase),
            "after-fire": (is_intricate, reactions.checks_phase),
            "turn-end": (is_intricate, reactions.turn_end_phase),
            "arming": (has_blasts, areas.arming_phase),
            "bursts": (has_blasts, areas.bursts_phase),
            "orders": (True, helm.full_orders_phase if is_intricate else helm.orders_phase),
            "missiles": (has_missiles, missiles.missiles_phase),
            "movement": (True, passage_phase if setup.has_eventful_moves else helm.movement_phase),
            "fighters": (has_fighters, fighters.fighters_phase),
            "fighters-again": (second_move, fighters.second_move_phase),
            "targets": (has_flights, strikes.targets_phase),
            "dogfights": (has_fighters, strikes.dogfights_phase),
            "point-defence": (has_flights, point_defence_phase),
            "fire": (True, gunnery.random_fire_phase if is_random else gunnery.fire_phase),
            "strikes": (has_flights, strikes.strikes_phase),
            "repairs": (True, repairs.repairs_phase),
        }
        types = (numba.typeof(self._batch.battles[0]),)
        names = (each for name in rules.sequence for each in _WITH_OPTIONS.get(name, [name]))
        played: dict[str, Phase] = {name: phases[name][1] for name in names if phases[name][0]}
        if self.built.battle.surveying:
            played = _with_survey(played)
        return {name: _address_of(phase, types) for name, phase in played.items()}

    def _timed_events(self, setup: Setup) -> list[tuple[int, str, Step]]:
        ids = self.built.ids
        arrivals: dict[int, list[int]] = defaultdict(list)
        for ship, ship_id in ids.items():
            turns = ship.start.arrives
            for turn in range(int(turns.least), min(setup.scenario.turns, int(turns.most)) + 1):
                arrivals[turn] += [ship_id] * (not ship.squadron.jumps_in)
        events = [
            (turn, "arrivals", _bind(deployment.arrive, (self._batch, np.array(ships, np.int64))))
            for turn, ships in arrivals.items()
        ]
        has_aces = setup.has_fighters and setup.rules.fighters.aces
        if has_aces or setup.terrain or setup.has_mines or setup.leaves_to_chance:
            events.append((0, "arrivals", _bind(set_out, (self._batch,))))
        for event, views in zip(setup.scenario.events, self.built.event_views, strict=True):
            ships = np.array([ids[ship] for ship in setup.ships_in(event)[1]], np.int64)
            given = (ships, event.damage, event.withdraw, np.array(views, np.int64))
            step = _bind(deployment.befall, (self._batch, *given))
            events.append((event.turn, "events", step))
        return events
