"""How everything on the table stands at the end of each turn, as plain values."""

import math
from collections.abc import Iterable
from typing import Any

from ftsim.engine.state import Feature, Flight, Mine, Ship
from ftsim.engine.stepping import SteppedBattle
from ftsim.engine.terms import Fate

type Facts = dict[str, Any]


def place_of(unit: Ship | Flight | Feature | Mine) -> list[float]:
    return [round(unit.x, 3), round(unit.y, 3)]


def heading_of(ship: Ship) -> Facts:
    """Under vector movement a course may lie between clock points."""
    course: float = ship.course
    if ship.is_vector:
        hours = math.atan2(ship.course_x, ship.course_y) * 6 / math.pi
        course = round(round(hours, 3) % 12 or 12, 3)
    return {"course": course, "facing": ship.facing, "speed": ship.speed}


class Filming:
    """Reading the engine's state is slow, so only what the log shows to have changed is read."""

    def __init__(self, stepped: SteppedBattle) -> None:
        self._battle, self._ships = stepped.state, list(stepped.state.ships)
        self._sides = [force.name for force in stepped.setup.forces]
        self._systems: dict[int, Facts] = {}
        self._rationed: dict[int, list[Any]] = {}
        """By ship, the systems that can run out."""
        self._active: set[int] = set()
        self.frames: dict[int, Facts] = {}

    @property
    def last(self) -> Facts:
        return self.frames[max(self.frames)]

    @property
    def is_behind(self) -> bool:
        return bool(self._active)

    def notice(self, events: Iterable[Facts]) -> None:
        for event in events:
            self._active.add(event["id"])
            if event["type"] in ("loses", "repairs", "recovers", "arrives"):
                self._systems.pop(event["id"], None)

    def take(self, turn: int) -> None:
        battle, before = self._battle, self.last["ships"] if turn and self.frames else None
        self.frames[turn] = {
            "turn": turn,
            "ships": [
                self._state(ship)
                if before is None or at in self._active or before[at]["fate"] == "in-play"
                else before[at]
                for at, ship in enumerate(self._ships)
            ],
            "flights": [
                {"id": f.id, "at": place_of(f), "course": f.course, "size": f.size}
                for f in battle.flights
                if f.in_play
            ],
            "terrain": [place_of(feature) for feature in battle.rules.terrain],
            "mines": [
                {"id": mine.id, "at": place_of(mine), "side": name, "reach": side.mine.reach}
                for name, side in zip(self._sides, battle.sides, strict=True)
                for mine in side.mines
            ],
        }
        self._active.clear()

    def _state(self, ship: Ship) -> Facts:
        number, gauges = ship.id, [gauge.value for gauge in ship.gauges]
        if number not in self._rationed:
            self._rationed[number] = [s for s in ship.systems if gauges or s.shots >= 0]
        if number not in self._systems:
            hit = [system for system in ship.systems if system.hits]
            self._systems[number] = {
                "lost": [system.number for system in hit if not system.working],
                "halved": [system.number for system in hit if system.working],
            }
        return {
            "id": number,
            "at": place_of(ship),
            **heading_of(ship),
            "inverted": ship.is_inverted,
            "fate": "in-play" if ship.in_play else Fate(ship.fate).word,
            "damage": min(ship.damage, ship.design.hull),
            "armour": ship.armour,
            "plates": [plate.boxes for plate in ship.record.plates],
            "gauges": gauges,
            "thrust": ship.thrust,
            "parties": ship.parties,
            **self._systems[number],
            "spent": [s.number for s in self._rationed[number] if s.shots == 0 and s.working],
        }
